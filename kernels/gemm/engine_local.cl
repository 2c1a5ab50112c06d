// Half gemm on the matrix engine, for any size and alignment. A work-group owns one tile of C, and
// passes panels of A and B through local memory. They lie there as the engine wants them, so that
// each of its operands is one block read.
//
//   DEPTH  the steps of k in a panel; a multiple of 16
//
// A_ALONG_K and B_ALONG_K are as in subgroup.cl, and the rest is as in engine_block.cl. Both
// operands are seen as lines by k, so B is transposed. Lines past an edge hold any values, whose
// sums are dropped.

#include "gemm/engine_block.cl"

// A word holds two steps of one line. Each slice of k has bundles of lines: SUBGROUP rows of A, or
// 8 columns of B. Gaps between them spread stores over the banks, and keep 16-byte alignment.
#define WORDS (SLICE / 2)
#define BUNDLE_SIZE(lines) ((lines)*WORDS + 4)
#define PANEL_SIZE(side, lines) (SLICES * (side) / (lines)*BUNDLE_SIZE(lines))

typedef struct {
  Matrix m;  // the tile's lines
  bool along_k;
  int side, bundle;          // the lines in a panel, and in a bundle
  int line_step, word_step;  // within a bundle
} Feed;

INLINE int word_at(const Feed* feed, uint line, uint step) {
  return (step / SLICE * feed->side + line) / feed->bundle * BUNDLE_SIZE(feed->bundle) +
         line % feed->bundle * feed->line_step + step % SLICE / 2 * feed->word_step;
}

// A work-item carries pieces of 8 words, each from two runs of 8 halves that are contiguous in
// memory. A piece is 16 steps of one line, or else 2 steps of 8 lines.
#define RUN 8
#define PIECES(side) ((side)*SLICES / GROUP)
#define FOR_PIECES(feed, piece) UNROLL for (int piece = 0; piece < PIECES((feed)->side); ++piece)
STATIC_ASSERT(pieces_are_shared_evenly,
              (SLICES * TILE_ROWS) % GROUP == 0 && (SLICES * TILE_COLS) % GROUP == 0);

// The line and the step at which a piece starts.
INLINE int2 start_of(const Feed* feed, int piece) {
  const uint index = piece * GROUP + index_in_group(), runs = feed->side / RUN;
  return feed->along_k ? (int2)(index / SLICES, index % SLICES * SLICE)
                       : (int2)(index % runs * RUN, index / runs * 2);
}

INLINE long stride_of(const Feed* feed) {
  return feed->along_k ? feed->m.row_step : feed->m.col_step;
}

// The steps of k that come in whole pieces. A run that crosses an edge ends in the next step.
INLINE int steps_in_pieces(const Feed* feed) {
  const bool overruns = !feed->along_k && feed->m.rows % RUN != 0;
  return !overruns ? feed->m.cols : stride_of(feed) >= RUN ? feed->m.cols - 1 : 0;
}

INLINE const __global ushort* run_of(const Feed* feed, int piece, int first, int run) {
  const int2 start = start_of(feed, piece);
  const int last = feed->along_k ? feed->m.rows - 1 : (feed->m.rows - 1) / RUN * RUN;
  const long stride = stride_of(feed), line = min(start.x, last);
  const long own = feed->along_k ? line * stride + start.y : line + start.y * stride;
  const long common = feed->along_k ? first + run * RUN : (first + run) * stride;
  return (const __global ushort*)feed->m.origin + common + own;
}

// Loads the panel that starts at step `first` into registers.
INLINE void fetch(const Feed* feed, int first, uint4 staged[][2]) {
  if (((size_t)feed->m.origin | 2 * stride_of(feed)) % sizeof(uint) == 0) {
    FOR_PIECES(feed, piece) UNROLL for (int run = 0; run < 2; ++run) {
      staged[piece][run] = vload4(0, (const __global uint*)run_of(feed, piece, first, run));
    }
  } else {
    FOR_PIECES(feed, piece) UNROLL for (int run = 0; run < 2; ++run) {
      staged[piece][run] = as_uint4(vload8(0, run_of(feed, piece, first, run)));
    }
  }
}

// From two steps of 8 lines, a word for each line.
INLINE uint8 interleaved(uint4 step, uint4 next) {
  uint8 words;
  words.even = bitselect(next << 16, step, (uint4)0xffff);
  words.odd = bitselect(next, step >> 16, (uint4)0xffff);
  return words;
}

INLINE void stash(const Feed* feed, uint4 staged[][2], __local uint* panel) {
  FOR_PIECES(feed, piece) {
    const int2 start = start_of(feed, piece);
    __local uint* target = panel + word_at(feed, start.x, start.y);
    const int pitch = feed->along_k ? feed->word_step : feed->line_step;
    const union {
      uint8 whole;
      uint word[8];
    } words = {feed->along_k ? (uint8)(staged[piece][0], staged[piece][1])
                             : interleaved(staged[piece][0], staged[piece][1])};
    if (pitch == 1) {
      vstore8(words.whole, 0, target);
    } else {
      UNROLL for (int i = 0; i < 8; ++i) target[i * pitch] = words.word[i];
    }
  }
}

// A word at a time, with zeros past the end of k.
INLINE void copy_last_panel(const Feed* feed, int first, __local uint* panel) {
  NO_UNROLL for (uint index = index_in_group(); index < feed->side * DEPTH / 2; index += GROUP) {
    const int line = feed->along_k ? index / (DEPTH / 2) : index % feed->side;
    const int step = 2 * (feed->along_k ? index % (DEPTH / 2) : index / feed->side);
    const int count = line < feed->m.rows ? min(feed->m.cols - first - step, 2) : 0;
    const ushort8 halves =
        gather_halves(bits_at(feed->m, line, first + step), feed->m.col_step, count);
    panel[word_at(feed, line, step)] = as_uint(halves.s01);
  }
}

INLINE SliceOfB read_slice_of_b(const __local uint* bundle) {
#if SUBGROUP == 8
  return as_int8(intel_sub_group_block_read8(bundle));
#else
  return as_short8(intel_sub_group_block_read_us8((const __local ushort*)bundle));
#endif
}

// The pointers are to the first bundles of the sub-group's block.
INLINE void multiply_panels(const Feed* a, const __local uint* a_words, const Feed* b,
                            const __local uint* b_words, BlockSums sums) {
  UNROLL for (int step = 0; step < DEPTH; step += SLICE) {
    SliceOfA rows[VECTORS];
    UNROLL for (int i = 0; i < VECTORS; ++i) {
      rows[i] = as_int8(intel_sub_group_block_read8(a_words + word_at(a, i * SUBGROUP, step)));
    }
    SliceOfB columns[OCTETS];
    UNROLL for (int j = 0; j < OCTETS; ++j) {
      columns[j] = read_slice_of_b(b_words + word_at(b, j * OCTET, step));
    }
    multiply_block(rows, columns, sums);
  }
}

SUBGROUP_KERNEL gemm_engine_local(GEMM_PARAMETERS) {
  // Two of each, so that one barrier per panel is enough.
  __local uint a_panels[2][PANEL_SIZE(TILE_ROWS, SUBGROUP)] __attribute__((aligned(16)));
  __local uint b_panels[2][PANEL_SIZE(TILE_COLS, OCTET)] __attribute__((aligned(16)));

  const Place place = place_of_group(c_shape, cut, TILE_ROWS, TILE_COLS);
  const Block own = block_in(place);
  const Product product = OPEN_PRODUCT(place.product);
  const int depth = product.a.cols;
  const Matrix rows = block(product.a, place.row, 0, TILE_ROWS, depth);
  const Matrix columns = block(transposed(product.b), place.col, 0, TILE_COLS, depth);
  const Feed a = {rows, A_ALONG_K, TILE_ROWS, SUBGROUP, 1, SUBGROUP};
  const Feed b = {columns, B_ALONG_K, TILE_COLS, OCTET, WORDS, 1};
  const int a_start = word_at(&a, own.row - place.row, 0);
  const int b_start = word_at(&b, own.col - place.col, 0);

  BlockSums sums;
  FOR_OCTETS(i, j) sums[j][i] = 0;
  const int steps = min(steps_in_pieces(&a), steps_in_pieces(&b)) / DEPTH * DEPTH;
  uint4 a_staged[PIECES(TILE_ROWS)][2], b_staged[PIECES(TILE_COLS)][2];
  if (steps > 0) {
    fetch(&a, 0, a_staged);
    fetch(&b, 0, b_staged);
  }
  int first = 0, turn = 0;
  NO_UNROLL for (; first < steps; first += DEPTH, turn ^= 1) {
    stash(&a, a_staged, a_panels[turn]);
    stash(&b, b_staged, b_panels[turn]);
    barrier(CLK_LOCAL_MEM_FENCE);
    const int next = min(first + DEPTH, steps - DEPTH);  // the last again, which spares a branch
    fetch(&a, next, a_staged);
    fetch(&b, next, b_staged);
    multiply_panels(&a, a_panels[turn] + a_start, &b, b_panels[turn] + b_start, sums);
  }
  NO_UNROLL for (; first < depth; first += DEPTH, turn ^= 1) {
    copy_last_panel(&a, first, a_panels[turn]);
    copy_last_panel(&b, first, b_panels[turn]);
    barrier(CLK_LOCAL_MEM_FENCE);
    multiply_panels(&a, a_panels[turn] + a_start, &b, b_panels[turn] + b_start, sums);
  }
  finish_block(&product, block_in(place), sums);  // to keep `own` until here would spill
}
