// Copies operands into the packed formats of register_tile.cl, converting and conjugating them.
//
// Nothing is padded. A vector that would cross an edge starts earlier instead, and repeats some
// of its neighbour's elements.
#pragma once

#include "common/gather.cl"
#include "common/prefetch.cl"
#include "gemm/register_tile.cl"

// Where a vector that nominally starts at `first` lies, along a side of this size.
INLINE int vector_start(int first, int size) { return max(min(first, size - WIDTH), 0); }

INLINE bool has_whole_tiles(Matrix m) {
  return m.rows >= WIDTH && m.cols >= WIDTH && (m.row_step == 1 || m.col_step == 1);
}

INLINE void read_whole_tile(Matrix m, int row, int col, element_v tile[WIDTH]) {
  const __global stored* first = address_of(m, row, col);
  const long step = (m.row_step == 1 ? m.col_step : m.row_step) * PARTS;
  UNROLL for (int j = 0; j < WIDTH; ++j, first += step) {
    prefetch_line(first + WIDTH * step);
    tile[j] = load_v(first);
  }
  if (COMPLEX && m.conjugate) {
    UNROLL for (int j = 0; j < WIDTH; ++j) tile[j] = conjugate_if_v(true, tile[j]);
  }
  if (m.row_step != 1) transpose_tile(tile);
}

// Visits the WIDTH × WIDTH tiles of a rows × cols area in the order that `m` lies in memory.
#define FOR_TILES_IN_MEMORY_ORDER(m, rows, cols, row, col)                                       \
  for (int down_ = m.row_step == 1, outer_ = 0; outer_ < (down_ ? cols : rows); outer_ += WIDTH) \
    for (int inner_ = 0, row, col; row = down_ ? inner_ : outer_, col = down_ ? outer_ : inner_, \
             inner_ < (down_ ? rows : cols);                                                     \
         inner_ += WIDTH)

// The first step of the vector that holds `row`, in slivers that are `depth` steps long.
INLINE __global element_v* packed_vector(__global element_v* slivers, uint row, int depth) {
  return slivers + row / TILE_ROWS * depth * VECTORS + row % TILE_ROWS / WIDTH;
}

// Packs `height` rows from `top` on.
OUTLINE void pack_slivers(const Matrix* source, int top, int height, __global element_v* slivers) {
  const Matrix a = *source;
  if (has_whole_tiles(a)) {
    FOR_TILES_IN_MEMORY_ORDER(a, height, a.cols, row, col) {
      const int p = vector_start(col, a.cols);
      element_v tile[WIDTH];
      read_whole_tile(a, vector_start(top + row, a.rows), p, tile);
      __global element_v* target = packed_vector(slivers, row, a.cols) + p * VECTORS;
      UNROLL for (int j = 0; j < WIDTH; ++j) target[j * VECTORS] = tile[j];
    }
    return;
  }
  for (int row = 0; row < height; row += WIDTH) {
    __global element_v* target = packed_vector(slivers, row, a.cols);
    NO_UNROLL for (int p = 0; p < a.cols; ++p) {
      target[p * VECTORS] = gather_v(a, vector_start(top + row, a.rows), p);
    }
  }
}

typedef struct __attribute__((packed)) {
  real_v value;
} UnalignedPlane;

INLINE void store_planes(__global real* target, int plane_step, element_v x) {
  const Planes_v planes = {x};
  UNROLL for (int plane = 0; plane < PLANES; ++plane) {
    ((__global UnalignedPlane*)(target + plane * plane_step))->value = planes.plane[plane];
  }
}

// Each run is `run` reals long: at least WIDTH, and at least b.rows.
OUTLINE void pack_columns(const Matrix* source, __global real* columns, int run) {
  const Matrix b = *source;
  if (has_whole_tiles(b)) {
    FOR_TILES_IN_MEMORY_ORDER(b, b.rows, b.cols, row, col) {
      const int p = vector_start(row, b.rows), left = vector_start(col, b.cols);
      element_v tile[WIDTH];
      read_whole_tile(b, p, left, tile);
      __global real* target = columns + left * PLANES * run + p;
      UNROLL for (int j = 0; j < WIDTH; ++j) store_planes(target + j * PLANES * run, run, tile[j]);
    }
    return;
  }
  for (int col = 0; col < b.cols; ++col) {
    NO_UNROLL for (int row = 0; row < b.rows; row += WIDTH) {
      const int p = vector_start(row, b.rows);
      store_planes(columns + col * PLANES * run + p, run, gather_v(b, p, col));
    }
  }
}
