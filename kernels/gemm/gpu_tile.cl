// What the GPU kernels share: which tile of C a work-group takes, and how a work-item's sums leave
// its registers.
//
//   VECTORS, COLUMNS  a work-item's sums: VECTORS vectors in each of COLUMNS columns
#pragma once

#include "common/aligned.cl"
#include "gemm/bands.cl"
#include "gemm/product.cl"

#define FOR_SUMS(i, j) \
  UNROLL for (int j = 0; j < COLUMNS; ++j) UNROLL for (int i = 0; i < VECTORS; ++i)

typedef struct {
  int product, row, col;
} Place;

// The rows of tiles in a band.
#define BAND 8

// The line, and the tile within it: see tiles_in_line. In each band of lines, the tiles that all of
// them have come first.
INLINE uint2 tile_of_triangle(uint index, int n, int width, int length) {
  const uint lines = divide_up(n, width);
  uint common = 0, line = 0;
  NO_UNROLL for (; line < lines; ++line) {
    const uint tiles = tiles_in_line(line, n, width, length);
    if (line % BAND == 0) {
      const uint height = min((uint)BAND, lines - line);
      common = tiles;
      if (index < common * height) return (uint2)(line + index % height, index / height);
      index -= common * height;
    }
    if (index < tiles - common) break;
    index -= tiles - common;
  }
  return (uint2)(line, common + index);
}

INLINE Place place_of_group(Shape c, GemmCut cut, int rows, int cols) {
  const uint index = group_index() % cut.tiles;
  const Region region = cut.computed.coverage.region;
  const uint2 tile =
      region == whole ? tile_in_bands(index, divide_up(c.rows, rows), divide_up(c.cols, cols), BAND)
      : region == lower ? tile_of_triangle(index, c.rows, rows, cols)
                        : tile_of_triangle(index, c.rows, cols, rows).yx;
  const Place place = {group_index() / cut.tiles, tile.x * rows, tile.y * cols};
  return place;
}

// Where a work-item's sums lie in C. Its columns come in runs of WIDTH.
typedef struct {
  int row, col;
  int row_pitch, col_pitch;  // from one vector, and from one run of columns, to the next
  int own_row, own_col;      // what lies before these is another work-item's to write
} Spread;

INLINE int column_offset(Spread spread, int j) { return j / WIDTH * spread.col_pitch + j % WIDTH; }

// Reads a column's old values before it writes any, so that the reads overlap.
INLINE void finish_whole_sums(const Product* product, Spread spread,
                              element_v sums[COLUMNS][VECTORS]) {
  __global stored* corner = address_of(product->c, spread.row, spread.col);
  const long pitch = spread.row_pitch * (WIDTH == 1 ? product->c.row_step : 1) * PARTS;
  UNROLL for (int j = 0; j < COLUMNS; ++j) {
    __global stored* column = corner + column_offset(spread, j) * product->c.col_step * PARTS;
    element_v old[VECTORS];
    UNROLL for (int i = 0; i < VECTORS; ++i) {
      old[i] = product->epilogue.reads_old ? load_aligned_v(column + i * pitch) : zero_v();
    }
    UNROLL for (int i = 0; i < VECTORS; ++i) {
      store_aligned_v(column + i * pitch, blend_v(&product->epilogue, sums[j][i], old[i]));
    }
  }
}

// By comparisons: an index that varies would put the sums in memory.
INLINE element_v pick_column(element_v sums[COLUMNS][VECTORS], int column, int i) {
  element_v sum = sums[0][i];
  UNROLL for (int j = 1; j < COLUMNS; ++j) sum =
      choose_v((mask_v) - (j == column), sums[j][i], sum);
  return sum;
}

INLINE void finish_edge_sums(const Product* product, Spread spread,
                             element_v sums[COLUMNS][VECTORS]) {
  NO_UNROLL for (int turn = 0; turn < COLUMNS; ++turn) {
    const int col = spread.col + column_offset(spread, turn);
    UNROLL for (int i = 0; i < VECTORS; ++i) {
      const element_v sum = pick_column(sums, turn, i);
      const int row = spread.row + i * spread.row_pitch;
      if (row >= spread.own_row && col >= spread.own_col) finish_v(product, row, col, sum);
    }
  }
}

// Takes one vector at a time, because the addresses of several and of their images would spill.
INLINE void finish_triangle_sums(const Product* product, Spread spread,
                                 element_v sums[COLUMNS][VECTORS]) {
  NO_UNROLL for (int turn = 0; turn < COLUMNS; ++turn) {
    const int col = spread.col + column_offset(spread, turn);
    element_v column[VECTORS];
    UNROLL for (int i = 0; i < VECTORS; ++i) column[i] = pick_column(sums, turn, i);
    NO_UNROLL for (int i = 0, row = spread.row; i < VECTORS; ++i, row += spread.row_pitch) {
      if (row >= spread.own_row && col >= spread.own_col)
        finish_in_part_v(product, row, col, column[0]);
      UNROLL for (int next = 1; next < VECTORS; ++next) column[next - 1] = column[next];
    }
  }
}

INLINE void finish_sums(const Product* product, Spread spread, element_v sums[COLUMNS][VECTORS]) {
  const Matrix c = product->c;
  const int rows = (VECTORS - 1) * spread.row_pitch + WIDTH;
  const int cols = column_offset(spread, COLUMNS - 1) + 1;
  if (!product->is_part && !is_plain(product, spread.row, spread.col, rows, cols)) {
    finish_triangle_sums(product, spread, sums);
  } else if (spread.row >= spread.own_row && spread.col >= spread.own_col &&
             can_finish_whole(product, spread.row, rows) && spread.col + cols <= c.cols &&
             is_aligned(c.origin, c.col_step)) {
    finish_whole_sums(product, spread, sums);
  } else {
    finish_edge_sums(product, spread, sums);
  }
}
