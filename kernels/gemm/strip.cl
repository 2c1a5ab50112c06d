// Multiplies a strip of C, a register tile wide, over one range of k. Part of cpu.cl.
//
// The rows below the last whole register tile are taken a vector at a time, and narrow strips have
// loops of their own, so little work is wasted at the edges of C.
#pragma once

#include "gemm/pack.cl"
#include "gemm/product.cl"

#define STORED_BYTES (PARTS * (int)sizeof(stored))

typedef struct {
  int row, col, rows, cols;  // in C
  int depth;
  bool is_first, is_last;  // among the ranges of k
  bool by_vectors;         // whether C can be written a vector at a time

  // A, packed or in place. Its steps count bytes.
  bool is_a_packed;
  const __global char* a;
  long a_step, a_tile_step;

  // B, packed or in place. Its steps count reals.
  const __global real* b;
  long b_step, b_column_step, b_plane_step;

  __global element_v* saved;  // the sums of the earlier ranges, in the order that they are needed
} Strip;

// A loop for `columns` columns also serves strips that are one narrower.
INLINE bool has_column(const Strip* strip, int j, int columns) {
  return j < columns - 1 || j < strip->cols;
}

INLINE void accumulate_from(element_v sums[COLUMNS][VECTORS], const Strip* strip,
                            const __global char* a, bool is_packed, int vectors, int columns) {
  long offsets[COLUMNS];
  UNROLL for (int j = 0; j < COLUMNS; ++j) {
    offsets[j] = (has_column(strip, j, columns) ? j : 0) * strip->b_column_step;
  }
  const __global real* b = strip->b;
  int steps = strip->depth;
#pragma unroll 1
  do {
    prefetch_line(a + 256);  // later steps if A is packed, or else later tiles
    element_v column[VECTORS];
    FOR_CORNER(i, j, vectors, 1) {
      column[i] = is_packed ? ((const __global element_v*)a)[i]
                            : load_v((const __global stored*)(a + i * WIDTH * STORED_BYTES));
    }
    accumulate_step(sums, column, b, offsets, strip->b_plane_step, vectors, columns);
    a += strip->a_step;
    b += strip->b_step;
  } while (--steps > 0);
}

// A second loop is needed only where loading converts. An emulated A is always packed.
INLINE void accumulate(element_v sums[COLUMNS][VECTORS], const Strip* strip, const __global char* a,
                       int vectors, int columns) {
  if (EMULATED || ((COMPLEX || IS_WIDENED) && strip->is_a_packed)) {
    accumulate_from(sums, strip, a, true, vectors, columns);
  } else {
    accumulate_from(sums, strip, a, false, vectors, columns);
  }
}

// The first `repeated` rows are already finished, and keep their values.
INLINE void finish_vectors(const Product* product, const Strip* strip, int row, int repeated,
                           element_v sums[COLUMNS][VECTORS], int vectors, int columns) {
  __global stored* first = address_of(product->c, row, strip->col);
  const long step = product->c.col_step * PARTS;
  const Epilogue* epilogue = &product->epilogue;
  if (epilogue->reads_old) {
    const mask_v is_repeated = lane_indices() < (REAL_BITS)repeated;
    FOR_CORNER(i, j, vectors, columns) {
      if (!has_column(strip, j, columns)) continue;
      const element_v old = load_v(first + j * step + i * WIDTH * PARTS);
      sums[j][i] = choose_v(is_repeated, old, blend_v(epilogue, sums[j][i], old));
    }
  } else {
    FOR_CORNER(i, j, vectors, columns) sums[j][i] = blend_v(epilogue, sums[j][i], zero_v());
  }
  FOR_CORNER(i, j, vectors, columns) {
    if (has_column(strip, j, columns)) store_v(first + j * step + i * WIDTH * PARTS, sums[j][i]);
  }
}

// As finish_elements, for a tile that meets the diagonal or has a mirror image.
OUTLINE void finish_triangle(const Product* product, const Strip* strip, int row, int repeated,
                             int rows, const Planes_v sums[COLUMNS][VECTORS]) {
  const Product own = *product;
  const int col = strip->col, cols = strip->cols;
  const Mirror mirror = own.computed.mirror;
  NO_UNROLL for (int i = 0, top = row; i * WIDTH < rows; ++i, top += WIDTH) {
    if (!strip->by_vectors || repeated > 0 || !is_inside(&own, top, col, WIDTH, cols)) {
      NO_UNROLL for (int j = 0; j < cols; ++j) {
        const int first = max(top, row + repeated), last = min(top + WIDTH, row + rows);
        const int end = end_row_in(region_of(&own), col + j, first, last);
        NO_UNROLL for (int r = first_row_in(region_of(&own), col + j, first, last); r < end; ++r) {
          finish_in_part(&own, r, col + j, get_lane(&sums[j][i], r - top));
        }
      }
      continue;
    }
    NO_UNROLL for (int j = 0; j < cols; ++j) finish_whole_v(&own, top, col + j, sums[j][i].whole);
    NO_UNROLL for (int lane = 0; lane < (mirror == no_mirror ? 0 : WIDTH); ++lane) {
      __global stored* image = address_of(own.c, col, top + lane);
      prefetch_line(image + 2 * COLUMNS * PARTS);
      NO_UNROLL for (int j = 0; j < cols; ++j, image += PARTS) {
        const element sum = conjugate_if(mirror == mirror_adjoint, get_lane(&sums[j][i], lane));
        store(image, blend(&own.epilogue, sum, own.epilogue.reads_old ? load(image) : sum));
      }
    }
  }
}

// Finishes the rows from `row + repeated` to `row + rows`.
OUTLINE void finish_elements(const Product* product, const Strip* strip, int row, int repeated,
                             int rows, const Planes_v sums[COLUMNS][VECTORS]) {
  if (!is_plain(product, row, strip->col, rows, strip->cols)) {
    finish_triangle(product, strip, row, repeated, rows, sums);
    return;
  }
  const Product own = *product;
  const int col = strip->col, cols = strip->cols;
  NO_UNROLL for (uint r = repeated; r < rows; ++r) {
    UNROLL for (int j = 0; j < COLUMNS; ++j) {
      if (j < cols) finish(&own, row + r, col + j, get_lane(&sums[j][r / WIDTH], r % WIDTH));
    }
  }
}

INLINE void advance_tile(const Product* product, Strip* strip, const __global char* a, int row,
                         int repeated, int vectors, int columns) {
  element_v sums[COLUMNS][VECTORS];
  FOR_CORNER(i, j, vectors, columns) sums[j][i] = zero_v();
  if (strip->is_last && strip->by_vectors) {
    const __global stored* last = address_of(product->c, row + vectors * WIDTH - 1, strip->col);
    UNROLL for (int j = 0; j < COLUMNS; ++j, last += product->c.col_step * PARTS) {
      if (j < columns) prefetch_line(last);
    }
  }
  accumulate(sums, strip, a, vectors, columns);

  __global element_v* saved = strip->saved;
  strip->saved += vectors * columns;
  if (!strip->is_first) {
    FOR_CORNER(i, j, vectors, columns) sums[j][i] = add_v(sums[j][i], saved[j * vectors + i]);
  }
  if (!strip->is_last) {
    FOR_CORNER(i, j, vectors, columns) saved[j * vectors + i] = sums[j][i];
  } else if (strip->by_vectors &&
             is_plain(product, row, strip->col, vectors * WIDTH, strip->cols)) {
    finish_vectors(product, strip, row, repeated, sums, vectors, columns);
  } else {
    Planes_v lanes[COLUMNS][VECTORS];  // apart from `sums`, which can then stay in registers
    FOR_CORNER(i, j, vectors, columns) lanes[j][i].whole = sums[j][i];
    const int rows = min(vectors * WIDTH, product->c.rows - row);
    finish_elements(product, strip, row, repeated, rows, lanes);
  }
}

INLINE void advance_tiles(const Product* product, Strip* strip, int columns) {
  const __global char* a = strip->a;
  int row = strip->row;
  int end = row + strip->rows;
  if (region_of(product) == upper) {
    end = row + min(strip->rows, divide_up(max(strip->col + strip->cols - row, 0), WIDTH) * WIDTH);
  } else if (region_of(product) == lower) {
    const int skipped = clamp(strip->col - row, 0, strip->rows) / TILE_ROWS;
    row = strip->col >= end ? end : row + skipped * TILE_ROWS;
    a += skipped * strip->a_tile_step;
  }
  for (; VECTORS > 1 && row + TILE_ROWS <= end; row += TILE_ROWS, a += strip->a_tile_step) {
    advance_tile(product, strip, a, row, 0, VECTORS, columns);
  }
  const int vector_bytes = strip->is_a_packed ? sizeof(element_v) : WIDTH * STORED_BYTES;
  const long vector_step = VECTORS == 1 ? strip->a_tile_step : vector_bytes;
  for (; row < end; row += WIDTH, a += vector_step) {
    const int repeated = row - vector_start(row, product->c.rows);
    const __global char* vector = strip->is_a_packed ? a : a - repeated * STORED_BYTES;
    advance_tile(product, strip, vector, row - repeated, repeated, 1, columns);
  }
}

// The width of the next strip, with this many columns to go.
INLINE int strip_width(int cols) {
  if (COLUMNS == 6 && cols == 8) return 4;  // two columns alone would wait on their own sums
  if (cols >= COLUMNS - 1) return min(cols, COLUMNS);
  return min(cols, 4);
}

OUTLINE void multiply_strip(const Product* product, Strip* strip) {
  if (strip->cols >= COLUMNS - 1) {
    advance_tiles(product, strip, COLUMNS);
  } else if (COLUMNS > 4 && strip->cols > 2) {
    advance_tiles(product, strip, 4);
  } else if (COLUMNS > 2) {
    advance_tiles(product, strip, 2);
  }
}
