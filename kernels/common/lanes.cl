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

// Transposes WIDTH vectors. Each round moves one bit of the lane index into the vector index. Only
// the first crosses between the halves of a vector, which a CPU does more slowly.
INLINE void transpose_tile(element_v tile[WIDTH]) {
#if WIDTH > 1
  UNROLL for (int i = 0; i < WIDTH / 2; ++i) {
    Planes_v low = {tile[i]}, high = {tile[i + WIDTH / 2]};
    UNROLL for (int p = 0; p < PLANES; ++p) {
      const real_v x = low.plane[p], y = high.plane[p];
      low.plane[p] = (real_v)(x.lo, y.lo);
      high.plane[p] = (real_v)(x.hi, y.hi);
    }
    tile[i] = low.whole, tile[i + WIDTH / 2] = high.whole;
  }
#endif
#if WIDTH > 2
  UNROLL for (int round = 2; round < WIDTH; round *= 2) {
    Planes_v next[WIDTH];
    UNROLL for (int i = 0; i < WIDTH / 2; ++i) {
      const Planes_v low = {tile[2 * i]}, high = {tile[2 * i + 1]};
      const int place = i + i / (WIDTH / 4) * (WIDTH / 4);
      UNROLL for (int p = 0; p < PLANES; ++p) {
        const real_v x = low.plane[p], y = high.plane[p];
#if WIDTH == 8  // spelled so that Clang makes one instruction of each
        next[place].plane[p] = ((JOIN(REAL, 16))(x, y)).s028a46ce;
        next[place + 2].plane[p] = ((JOIN(REAL, 16))(x, y)).s139b57df;
#else
        next[place].plane[p] = (real_v)(x.lo.even, y.lo.even, x.hi.even, y.hi.even);
        next[place + WIDTH / 4].plane[p] = (real_v)(x.lo.odd, y.lo.odd, x.hi.odd, y.hi.odd);
#endif
      }
    }
    UNROLL for (int i = 0; i < WIDTH; ++i) tile[i] = next[i].whole;
  }
#endif
}
