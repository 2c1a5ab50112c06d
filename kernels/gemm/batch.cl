// gemm for CPUs, for deep batches of small real matrices, where A and C run down their columns.
// A work-item owns cut.tile_items whole products. It lists the register tiles of one C, and then
// goes through that list for each product, in the order of memory. Every size of tile has a loop of
// its own, so a product pays for little but its multiply-adds.
//
//   LOW   1 for a C of WIDTH/2 to WIDTH rows, and 0 for a higher one
//   SIDE  the most rows and columns of C
//   SUMS  the most vectors in a register tile
//
// The other -D options are those of common/element.cl.

#include "abi/gemm.h"
#include "common/matrix.cl"
#include "common/prefetch.cl"
#include "gemm/batch_tile.cl"

#define REAL_BYTES ((int)sizeof(real))

// A low tile has a whole vector or two halves. Any other has two, three or four vectors.
#define HEIGHTS (LOW ? 2 : 3)
INLINE TileSize size_of_tile(int height, int columns) {
  return (TileSize){LOW ? 1 : 2 + height, columns, LOW && height == 1};
}
INLINE int most_columns(int vectors) { return min(SUMS / vectors, MOST_COLUMNS); }

typedef struct {
  int size;  // height · MOST_COLUMNS + columns
  int a, b, c, last_start;
} Tile;
#define MOST_TILES ((LOW ? 1 : SIDE / WIDTH / 2) * (SIDE / 3 + 1))

// The most vectors in a tile: whichever gives the fewest tiles. A vector is never left alone, since
// the last one must be in the tile of the one that it overlaps.
INLINE int best_height(int vectors, int cols) {
  int best = 0, fewest = INT_MAX;
  UNROLL for (int height = 2; height <= MOST_VECTORS; ++height) {
    const int tiles = divide_up(vectors, height) * divide_up(cols, most_columns(height));
    if (tiles >= fewest || (height == 2 && vectors % 2 != 0)) continue;
    best = height;
    fewest = tiles;
  }
  return LOW ? 1 : best;
}

// Gives their number. They are as nearly equal as they can be.
INLINE int list_tiles(Shape b, Shape c, Tile* tiles) {
  const int vectors = divide_up(c.rows, WIDTH), most_vectors = best_height(vectors, c.cols);
  const int down = divide_up(vectors, most_vectors);
  const int across = divide_up(c.cols, most_columns(most_vectors));
  NO_UNROLL for (int j = across, col = 0; j > 0; --j) {
    const int columns = (c.cols - col) / j;
    NO_UNROLL for (int i = down, row = 0; i > 0; --i) {
      const int high = (vectors - row / WIDTH) / i;
      const int last = LOW ? c.rows - WIDTH / 2 : min(high * WIDTH, c.rows - row) - WIDTH;
      *tiles++ = (Tile){(LOW ? c.rows < WIDTH : high - 2) * MOST_COLUMNS + columns,
                        row * REAL_BYTES, col * b.col_step * REAL_BYTES,
                        (row + col * c.col_step) * REAL_BYTES, last * REAL_BYTES};
      row += high * WIDTH;
    }
    col += columns;
  }
  return down * across;
}

typedef struct {
  Address first;
  Shape shape;
} Operand;

#define OPEN_OPERAND(name, item) \
  { (Address) OPEN(name, item).origin, name##_shape }

// The bytes of each matrix to fetch ahead: none unless they lie close together.
INLINE int bytes_to_fetch(Shape shape) {
  const bool is_dense = shape.batch_step > 0 && shape.batch_step <= 2 * shape.rows * shape.cols;
  return is_dense ? shape.batch_step * REAL_BYTES : 0;
}

#define TILE_CASE(height, columns)                                                              \
  case height* MOST_COLUMNS + columns:                                                          \
    if (height < HEIGHTS && columns <= most_columns(size_of_tile(height, 0).vectors)) {         \
      multiply_tile(at[0] + tile->a, at[1] + tile->b, at[2] + tile->c, steps, tile->last_start, \
                    size_of_tile(height, columns), epilogue);                                   \
    }                                                                                           \
    break;
#define TILE_CASES(h) \
  TILE_CASE(h, 1)     \
  TILE_CASE(h, 2)     \
  TILE_CASE(h, 3) TILE_CASE(h, 4) TILE_CASE(h, 5) TILE_CASE(h, 6) TILE_CASE(h, 7) TILE_CASE(h, 8)

OUTLINE void multiply_batch(const Operand operands[3], const Epilogue* epilogue, int items) {
  const Shape a = operands[0].shape, b = operands[1].shape, c = operands[2].shape;
  Tile tiles[MOST_TILES];
  const int count = list_tiles(b, c, tiles);
  Steps steps = {a.col_step * REAL_BYTES,     b.row_step * REAL_BYTES, b.col_step * REAL_BYTES,
                 3 * b.col_step * REAL_BYTES, c.col_step * REAL_BYTES, a.cols};
  HIDE(steps.b_three_columns);

  Address at[3];
  long item_steps[3];
  int shares[3], item_bytes = 0;
  UNROLL for (int i = 0; i < 3; ++i) {
    at[i] = operands[i].first;
    item_steps[i] = operands[i].shape.batch_step * REAL_BYTES;
    shares[i] = divide_up(bytes_to_fetch(operands[i].shape), count);
    item_bytes += bytes_to_fetch(operands[i].shape);
  }
  // The CPU's own prefetching is quicker for a batch that stays in its last cache.
  const bool fetches = (long)item_bytes * c.batch > (20 << 20) && item_bytes > 512;
  const int items_ahead = divide_up(4096, max(item_bytes, 1));

  NO_UNROLL do {
    Address ahead[3];
    if (fetches) UNROLL for (int i = 0; i < 3; ++i) ahead[i] = at[i] + items_ahead * item_steps[i];
    const Tile* tile = tiles;
    NO_UNROLL do {
      if (fetches) {
        UNROLL for (int i = 0; i < 3; ++i) {
          Address line = ahead[i];
          ahead[i] += shares[i];
          NO_UNROLL do prefetch_line(line);
          while ((line += CACHE_LINE) < ahead[i])
            ;
        }
      }
      switch (tile->size) { TILE_CASES(0) TILE_CASES(1) TILE_CASES(2) }
    }
    while (++tile != tiles + count)
      ;
    UNROLL for (int i = 0; i < 3; ++i) at[i] += item_steps[i];
  }
  while (--items != 0)
    ;
}

KERNEL gemm_batch(GEMM_PARAMETERS) {
  const int first = group_index() * cut.tile_items;
  const Operand operands[3] = {OPEN_OPERAND(a, first), OPEN_OPERAND(b, first),
                               OPEN_OPERAND(c, first)};
  const Epilogue epilogue = open_epilogue(alpha, beta);
  multiply_batch(operands, epilogue.alpha != 1 || epilogue.reads_old ? &epilogue : 0,
                 min(cut.tile_items, c_shape.batch - first));
}
