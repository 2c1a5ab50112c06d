// Which block of its work-group's tile a sub-group owns. Each lane has every SUBGROUP-th row of it.
//
//   DOWN, ACROSS  the group's sub-groups, as a grid over its tile
//
// VECTORS and COLUMNS are as in gpu_tile.cl, WIDTH is 1, and the rest is as in common/subgroups.cl.
#pragma once

#include "common/subgroups.cl"
#include "gemm/gpu_tile.cl"

#define BLOCK_ROWS (VECTORS * SUBGROUP)
#define TILE_ROWS (DOWN * BLOCK_ROWS)
#define TILE_COLS (ACROSS * COLUMNS)

typedef struct {
  int row, col;
  int own_row, own_col;  // what lies before these is another sub-group's to write
} Block;

INLINE Block block_in(Place tile) {
  const uint index = subgroup_index();
  const int row = tile.row + index % DOWN * BLOCK_ROWS, col = tile.col + index / DOWN * COLUMNS;
  const Block own = {row, col, row, col};
  return own;
}

// A block that would cross an edge moves back inside, so that no load needs a check.
INLINE Block moved_inside(Block own, Shape c) {
  own.row = min(own.row, c.rows - BLOCK_ROWS);
  own.col = min(own.col, c.cols - COLUMNS);
  return own;
}

INLINE Spread spread_of(Block own) {
  const Spread spread = {
      own.row + get_sub_group_local_id(), own.col, SUBGROUP, 1, own.own_row, own.own_col};
  return spread;
}
