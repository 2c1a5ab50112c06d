// Moving elements between the lanes of vectors, plane by plane, whatever the element type.

typedef union {
  element whole;
  real plane[PLANES];
} Planes;

typedef union {
  element_v whole;
  real_v plane[PLANES];
  real lane[PLANES][WIDTH];
} Planes_v;

INLINE element_v broadcast(element x) {
  const Planes from = {x};
  Planes_v to;
  UNROLL for (int p = 0; p < PLANES; ++p) to.plane[p] = (real_v)from.plane[p];
  return to.whole;
}

INLINE part_v part_broadcast(part x) { return real_part_v(broadcast(from_part(x))); }

INLINE element get_lane(const Planes_v* vector, int lane) {
  Planes x;
  UNROLL for (int p = 0; p < PLANES; ++p) x.plane[p] = vector->lane[p][lane];
  return x.whole;
}

INLINE void set_lane(Planes_v* vector, int lane, element x) {
  const Planes from = {x};
  UNROLL for (int p = 0; p < PLANES; ++p) vector->lane[p][lane] = from.plane[p];
}

// 0, 1, 2 and so on, to compare with an index.
INLINE mask_v lane_indices(void) {
  union {
    mask_v whole;
    REAL_BITS lane[WIDTH];
  } indices;
#if WIDTH == 1
  indices.whole = 0;
#else
  UNROLL for (int lane = 0; lane < WIDTH; ++lane) indices.lane[lane] = lane;
#endif
  return indices.whole;
}

INLINE element sum_of_lanes(element_v x) {
  const Planes_v lanes = {x};
  element sum = get_lane(&lanes, 0);
  UNROLL for (int lane = 1; lane < WIDTH; ++lane) sum = add(sum, get_lane(&lanes, lane));
  return sum;
}

// Transposes WIDTH vectors. Each round moves one bit of the lane index into the vector index.
INLINE void transpose_tile(element_v tile[WIDTH]) {
#if WIDTH > 1
  UNROLL for (int round = 1; round < WIDTH; round *= 2) {
    Planes_v next[WIDTH];
    UNROLL for (int i = 0; i < WIDTH / 2; ++i) {
      const Planes_v low = {tile[2 * i]}, high = {tile[2 * i + 1]};
      UNROLL for (int p = 0; p < PLANES; ++p) {
        next[i].plane[p] = (real_v)(low.plane[p].even, high.plane[p].even);
        next[i + WIDTH / 2].plane[p] = (real_v)(low.plane[p].odd, high.plane[p].odd);
      }
    }
    UNROLL for (int i = 0; i < WIDTH; ++i) tile[i] = next[i].whole;
  }
#endif
}
