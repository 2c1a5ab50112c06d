// gemm for any GPU. A work-group owns one tile of C, and passes panels of A and B through local
// memory. A work-item keeps its part of the tile in registers, interleaved with its neighbours'.
// While one pair of panels is multiplied, the next is on its way from global memory.
//
//   DOWN, ACROSS  the group's work-items, as a grid over the tile
//   DEPTH         the steps of k in a panel; a multiple of WIDTH
//
// VECTORS and COLUMNS are as in gpu_tile.cl, and the rest as in common/element.cl.

#include "gemm/local_panel.cl"

#define TILE_ROWS (DOWN * VECTORS * WIDTH)
#define TILE_COLS (ACROSS * COLUMNS)

INLINE void multiply_panels(const __local real_v* a, const __local real_v* b,
                            element_v sums[COLUMNS][VECTORS]) {
  UNROLL for (int step = 0; step < DEPTH; ++step) {
    element_v column[VECTORS];
    UNROLL for (int i = 0; i < VECTORS; ++i) {
      column[i] = panel_vector(a + i * DOWN, TILE_ROWS, step).whole;
    }
    Planes_v row[COLUMNS / WIDTH];
    UNROLL for (int j = 0; j < COLUMNS / WIDTH; ++j) {
      row[j] = panel_vector(b + j * ACROSS, TILE_COLS, step);
    }
    FOR_SUMS(i, j) {
      const element factor = get_lane(&row[j / WIDTH], j % WIDTH);
      sums[j][i] = multiply_add_v(column[i], broadcast(factor), sums[j][i]);
    }
  }
}

KERNEL gemm_local(GEMM_PARAMETERS) {
  // Two of each, so that one barrier per panel is enough.
  __local real_v a_panels[2][PANEL_SIZE(TILE_ROWS)], b_panels[2][PANEL_SIZE(TILE_COLS)];

  const Place place = place_of_group(c_shape, cut, cut.tile_rows, cut.tile_cols);
  const Product product = OPEN_PRODUCT(place.product);
  Feed a = open_feed(product.a, place.row, TILE_ROWS);
  Feed b = open_feed(transposed(product.b), place.col, TILE_COLS);

  // A zigzag: of four neighbours, two read the same vector of A and two the same of B.
  const uint index = index_in_group();
  const int down = index / 2 % DOWN, across = index / (2 * DOWN) * 2 + index % 2;

  element_v sums[COLUMNS][VECTORS];
  FOR_SUMS(i, j) sums[j][i] = zero_v();
  element_v a_staged[LOADS(TILE_ROWS)], b_staged[LOADS(TILE_COLS)];
  fetch(&a, TILE_ROWS, product.a.cols, a_staged);
  fetch(&b, TILE_COLS, product.a.cols, b_staged);
  NO_UNROLL for (int depth = product.a.cols, turn = 0; depth > 0; depth -= DEPTH, turn ^= 1) {
    stash(&a, TILE_ROWS, a_staged, a_panels[turn]);
    stash(&b, TILE_COLS, b_staged, b_panels[turn]);
    barrier(CLK_LOCAL_MEM_FENCE);
    fetch(&a, TILE_ROWS, depth - DEPTH, a_staged);
    fetch(&b, TILE_COLS, depth - DEPTH, b_staged);
    multiply_panels(a_panels[turn] + down, b_panels[turn] + across, sums);
  }

  const Spread spread = {place.row + down * WIDTH, place.col + across * WIDTH, DOWN * WIDTH,
                         ACROSS * WIDTH};
  finish_sums(&product, spread, sums);
}
