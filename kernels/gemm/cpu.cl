// gemm for CPUs. A work-group is one work-item, which takes every `workers`-th tile of C, in
// cut.tile_items products, and walks it in blocks of cut.block_rows rows and cut.block_depth steps
// of k. It reads each operand in place, or packs it into its own part of the workspace first.
// A tile's sums stay in the workspace until k is done, so C is touched once, and half precision is
// rounded once.
//
// A triangle is cut into bands of cut.tile_cols columns, and each band into as many tiles as a
// whole C would have. A task is then a tile from a long band and one from a short band, which evens
// out the work.
//
// VECTORS and COLUMNS are as in register_tile.cl, and the rest as in common/element.cl.

#include "common/prefetch.cl"
#include "gemm/strip.cl"

typedef struct {
  __global element_v* slivers;
  __global real* columns;
  __global element_v* sums;
} Workspace;

INLINE Workspace open_workspace(__global element_v* all, GemmCut cut) {
  const GemmWorkspace at = gemm_workspace(cut, WIDTH);
  __global element_v* own = all + group_index() * at.size;
  const Workspace workspace = {own, (__global real*)(own + at.packed_b), own + at.sums};
  return workspace;
}

// Points the strip at `rows` rows of A, from `row` on.
INLINE void take_a(Strip* strip, Matrix a, int row, int rows, GemmCut cut, Workspace workspace) {
  strip->row = row;
  strip->rows = rows;
  strip->is_a_packed = cut.packs_a;
  if (cut.packs_a) {
    const Matrix copy = a;
    pack_slivers(&copy, row, rows, workspace.slivers);
    strip->a = (const __global char*)workspace.slivers;
    strip->a_step = VECTORS * sizeof(element_v);
    strip->a_tile_step = strip->a_step * a.cols;
  } else {
    strip->a = (const __global char*)address_of(a, row, 0);
    strip->a_step = a.col_step * STORED_BYTES;
    strip->a_tile_step = TILE_ROWS * STORED_BYTES;
  }
}

// Gives B's first column, and tells the strip how to step on from there.
INLINE const __global real* take_b(Strip* strip, Matrix b, GemmCut cut, Workspace workspace) {
  strip->b_step = cut.packs_b ? 1 : b.row_step * PLANES;
  strip->b_column_step = (cut.packs_b ? cut.block_depth : b.col_step) * PLANES;
  strip->b_plane_step = cut.packs_b ? cut.block_depth : 1;
  if (!cut.packs_b) return (const __global real*)b.origin;
  const Matrix copy = b;
  pack_columns(&copy, workspace.columns, cut.block_depth);
  return workspace.columns;
}

// The bytes of the next matrix of a batch to fetch during each strip of this one. The CPU does that
// by itself for very small ones, and large ones would only push this one out of the cache.
INLINE int prefetch_share_of(Shape shape, GemmCut cut) {
  const long bytes = shape.batch_step * STORED_BYTES;
  const bool is_dense = shape.batch_step <= 2L * shape.rows * shape.cols;
  if (cut.tile_items == 1 || !is_dense || bytes < 2048 || bytes > 65536) return 0;
  return divide_up(bytes, divide_up(cut.tile_cols, COLUMNS));
}

typedef struct {
  int row, col, rows, cols;
} Tile;

// One of the `pieces` tiles of a band. In a triangle's short bands, it may have no rows.
INLINE Tile tile_of(Shape c, GemmCut cut, int band, int piece, int pieces) {
  const Region region = cut.computed.coverage.region;
  const int col = band * cut.tile_cols, cols = min(cut.tile_cols, c.cols - col);
  const int top = region == lower ? col / TILE_ROWS * TILE_ROWS : 0;
  const int bottom = region == upper ? col + cols : c.rows;
  const int height =
      region == whole ? cut.tile_rows : divide_up(bottom - top, pieces * TILE_ROWS) * TILE_ROWS;
  const Tile tile = {top + piece * height, col, min(height, bottom - top - piece * height), cols};
  return tile;
}

// Reading a triangle's narrow A takes long beside multiplying it, so where A has no gaps the next
// range of k is fetched meanwhile.
INLINE Prefetch next_range_of(const Product* product, Matrix a, int cols, GemmCut cut) {
  const bool pays = region_of(product) != whole && a.row_step == 1 && a.col_step == a.rows &&
                    a.rows <= cut.block_rows && a.rows == cols;
  return prefetch_in_shares(address_of(a, 0, a.cols), pays ? a.rows * a.cols * STORED_BYTES : 0,
                            divide_up(cols, COLUMNS));
}

INLINE void multiply_tile(const Product* product, Tile tile, GemmCut cut, Workspace workspace,
                          Prefetch next_a, Prefetch next_b) {
  const int row = tile.row, col = tile.col, rows = tile.rows, cols = tile.cols;
  const int k = product->a.cols;
  Strip strip;
  strip.by_vectors = can_finish_whole(product, row, WIDTH);
  for (int p = 0; p < k; p += cut.block_depth) {
    strip.depth = min(cut.block_depth, k - p);
    strip.is_first = p == 0;
    strip.is_last = p + strip.depth == k;
    strip.saved = workspace.sums;
    const Matrix a = block(product->a, 0, p, product->a.rows, strip.depth);
    const __global real* columns =
        take_b(&strip, block(product->b, p, col, strip.depth, cols), cut, workspace);
    Prefetch next_range = next_range_of(product, a, cols, cut);
    for (int top = 0; top < rows; top += cut.block_rows) {
      take_a(&strip, a, row + top, min(cut.block_rows, rows - top), cut, workspace);
      for (int left = 0; left < cols; left += strip.cols) {
        strip.col = col + left;
        strip.cols = strip_width(cols - left);
        strip.b = columns + left * strip.b_column_step;
        if (p == 0 && top == 0) {
          prefetch_share(&next_a);
          prefetch_share(&next_b);
        }
        prefetch_share(&next_range);
        if (meets_region(region_of(product), strip.row, strip.col, strip.rows, strip.cols)) {
          multiply_strip(product, &strip);
        }
      }
    }
  }
}

KERNEL gemm_cpu(GEMM_PARAMETERS) {
  const Workspace workspace = open_workspace(OPEN_SCRATCH(element_v, workspace), cut);
  const int down = divide_up(c_shape.rows, cut.tile_rows);
  const int bands = divide_up(c_shape.cols, cut.tile_cols);
  const bool folds = cut.computed.coverage.region != whole;
  const long tiles = (long)down * (folds ? divide_up(bands, 2) : bands);
  const long tasks = tiles * divide_up(PRODUCT_COUNT, cut.tile_items);
  const int a_share = prefetch_share_of(a_shape, cut), b_share = prefetch_share_of(b_shape, cut);
  for (long task = group_index(); task < tasks; task += get_num_groups(0)) {
    const int piece = task % tiles % down, band = task % tiles / down;
    const int turns = folds && bands - 1 - band != band ? 2 : 1;
    const int first = task / tiles * cut.tile_items;
    const int end = first + min(cut.tile_items, PRODUCT_COUNT - first);
    NO_UNROLL for (int turn = 0; turn < turns; ++turn) {
      const Tile tile = tile_of(c_shape, cut, turn == 0 ? band : bands - 1 - band, piece, down);
      for (int index = first; index < end && tile.rows > 0; ++index) {
        if (unwanted_buffer && OPEN_SCRATCH(int, unwanted)[index / cut.parts]) continue;
        const Product product = OPEN_PRODUCT(index);
        const Prefetch next_a = {(__global char*)(product.a.origin + a_shape.batch_step * PARTS),
                                 a_share};
        const Prefetch next_b = {(__global char*)(product.b.origin + b_shape.batch_step * PARTS),
                                 b_share};
        multiply_tile(&product, tile, cut, workspace, next_a, next_b);
      }
    }
  }
}
