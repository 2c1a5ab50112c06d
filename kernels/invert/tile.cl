// Columns under elimination, held as computed vectors in memory that is close at hand.
//
//   LOCAL_TILE  1 if the tile lies in local memory, 0 if in scratch memory
//   VECTORS     the vectors in a sliver of rows; 1 on a GPU
//   COLUMNS     the width of the CPU's register tile; 0 on a GPU
//   FORWARD     1 to eliminate only below the pivots, for a solve: see eliminate.cl
//
// A CPU keeps each sliver's columns together, which is gemm's packed form of A. A GPU keeps each
// column's rows together. Rows and columns past the matrix are zero.
#pragma once

#include "common/matrix.cl"
#include "invert/ledger.cl"

#if LOCAL_TILE
#define TILE __local
#else
#define TILE __global
#endif
DEFINE_LANE_ACCESS(tile_lane, TILE)

#define SLIVER_ROWS (VECTORS * WIDTH)

typedef struct {
  TILE element_v* vectors;
  TILE element* pivot_rows;
  int slivers, cols, step;
  int first_row;  // rows above it take no part; 0 unless FORWARD
  Matrix upper;   // only for FORWARD
} Tile;

// Sized by host/plan/invert.cpp. The odd step spreads a row or column over the cache or banks.
INLINE Tile open_tile(TILE char* memory, int rows, int cols) {
  Tile tile;
  tile.vectors = (TILE element_v*)memory;
  tile.slivers = divide_up(rows, SLIVER_ROWS);
  tile.first_row = 0;
#if COLUMNS
  tile.cols = divide_up(cols, COLUMNS) * COLUMNS;
  tile.step = (tile.cols | 1) * VECTORS;
  tile.pivot_rows = (TILE element*)(tile.vectors + tile.slivers * tile.step);
#else
  tile.cols = cols;
  tile.step = rows | 1;
  tile.pivot_rows = (TILE element*)(tile.vectors + cols * tile.step);
#endif
  return tile;
}

INLINE int first_sliver(Tile tile) { return FORWARD ? tile.first_row / SLIVER_ROWS : 0; }

INLINE long column_step(Tile tile) { return COLUMNS ? VECTORS : tile.step; }

// The WIDTH rows around `row`.
INLINE TILE element_v* cells(Tile tile, uint row, int col) {
  const uint place = COLUMNS ? row / SLIVER_ROWS * tile.step + row / WIDTH % VECTORS : row;
  return tile.vectors + place + col * column_step(tile);
}

INLINE element cell(Tile tile, uint row, int col) {
  return tile_lane_get(cells(tile, row, col), row % WIDTH);
}

INLINE void set_cell(Tile tile, uint row, int col, element value) {
  tile_lane_set(cells(tile, row, col), row % WIDTH, value);
}
