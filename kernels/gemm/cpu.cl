// gemm for CPUs. A work-group is one work-item, which takes every `workers`-th tile of C and
// packs operands into its own part of the workspace. A tile's sums stay in the workspace until k
// is done, so C is touched once, and half precision is rounded once.
//
//   SLIVERS  the slivers of A packed at a time; they should stay in the second-level cache
//
// VECTORS, COLUMNS and DEPTH are as in register_tile.cl, and the rest as in common/element.cl.

#include "gemm/product.cl"
#include "gemm/register_tile.cl"

// Sized by host/plan/gemm_cpu.cpp.
typedef struct {
  __global element_v* slivers;
  __global real* columns;
  __global element_v* sums;
} Workspace;

INLINE Workspace open_workspace(__global element_v* all, Cut cut) {
  const int slivers = SLIVERS * DEPTH * VECTORS;
  const int columns = divide_up(cut.tile_cols, WIDTH) * DEPTH;
  const int sums = cut.part_depth > DEPTH ? cut.tile_rows / WIDTH * cut.tile_cols : 0;
  __global element_v* own = all + (long)group_index() * (slivers + columns + sums);
  const Workspace workspace = {own, (__global real*)(own + slivers), own + slivers + columns};
  return workspace;
}

// One register tile, over one packed range of k.
INLINE void advance_tile(const Product* product, int row, int col, const __global element_v* sliver,
                         const __global real* columns, __global element_v* saved, int depth,
                         bool first, bool last) {
  element_v sums[COLUMNS][VECTORS];
  if (first) {
    FOR_TILE(i, j) sums[j][i] = zero_v();
  } else {
    FOR_TILE(i, j) sums[j][i] = saved[j * VECTORS + i];
  }
  accumulate_tile(sums, sliver, columns, depth);
  if (!last) {
    FOR_TILE(i, j) saved[j * VECTORS + i] = sums[j][i];
  } else if (can_finish_whole(product, row, TILE_ROWS) && col + COLUMNS <= product->c.cols) {
    FOR_TILE(i, j) finish_whole_v(product, row + i * WIDTH, col + j, sums[j][i]);
  } else {
    element_v edge[COLUMNS * VECTORS];  // apart from `sums`, which can then stay in registers
    FOR_TILE(i, j) edge[j * VECTORS + i] = sums[j][i];
    NO_UNROLL for (int e = 0; e < COLUMNS * VECTORS; ++e) {
      finish_v(product, row + e % VECTORS * WIDTH, col + e / VECTORS, edge[e]);
    }
  }
}

INLINE void multiply_tile(const Product* product, int row, int col, Cut cut, Workspace workspace) {
  const int rows = min(cut.tile_rows, product->c.rows - row);
  const int cols = min(cut.tile_cols, product->c.cols - col);
  const int k = product->a.cols;
  // Equal ranges of k, so that the last is not a sliver of its own.
  const int step = divide_up(divide_up(k, divide_up(k, DEPTH)), WIDTH) * WIDTH;
  for (int p = 0; p < k; p += step) {
    const int depth = min(step, k - p);
    pack_columns(block(product->b, p, col, depth, cols), workspace.columns);
    __global element_v* saved = workspace.sums;
    for (int top = 0; top < rows; top += SLIVERS * TILE_ROWS) {
      const int height = min(SLIVERS * TILE_ROWS, rows - top);
      pack_slivers(block(product->a, row + top, p, height, depth), workspace.slivers);
      for (int j = 0; j < cols; j += COLUMNS) {
        for (int i = 0; i < height; i += TILE_ROWS, saved += COLUMNS * VECTORS) {
          advance_tile(product, row + top + i, col + j, workspace.slivers + i / WIDTH * DEPTH,
                       workspace.columns + j * PACKED_COLUMN, saved, depth, p == 0, p + depth == k);
        }
      }
    }
  }
}

KERNEL gemm_cpu(PRODUCT_PARAMETERS) {
  const Workspace workspace = open_workspace(OPEN_SCRATCH(element_v, workspace), cut);
  const int down = divide_up(c_shape.rows, cut.tile_rows);
  const long tiles = (long)down * divide_up(c_shape.cols, cut.tile_cols);
  const uint workers = get_num_groups(0);
  for (long task = group_index(); task < tiles * PRODUCT_COUNT; task += workers) {
    const Product product = OPEN_PRODUCT((int)(task / tiles));
    const long tile = task % tiles;
    multiply_tile(&product, tile % down * cut.tile_rows, tile / down * cut.tile_cols, cut,
                  workspace);
  }
}
