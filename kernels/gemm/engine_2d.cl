// Half gemm on the matrix engine of Xe2 and later, with no local memory and no barriers. A
// sub-group owns a 64×32 block of C, and gets its operands by 2D block reads
// (cl_intel_subgroup_2d_block_io), which also arrange them for the engine.
//
// The planner sends here only operands that suit those reads. But it cannot see their addresses, so
// the kernel checks every rule itself, and gathers single elements for the steps that break one.
//
// A_ALONG_K and B_ALONG_K are as in subgroup.cl, and the rest is as in engine_block.cl. Both
// operands are seen as lines by k, so B is transposed. C is at least one block in size.

#include "gemm/engine_block.cl"

STATIC_ASSERT(block_suits_the_reads,
              SUBGROUP == 16 && VECTORS == 4 && COLUMNS == 32 && DEPTH == 32);

// The steps of k that prefetches run ahead.
#define LEAD (3 * DEPTH)

// The rules: a surface starts on a cache line, its width is a multiple of 4 bytes, from 64 up to
// its pitch, and that is a multiple of 16. A block starts on a word. Outside, it reads zeros.
#define CACHE_LINE 64
#define LONGEST (1 << 24)  // of a width, pitch or height

typedef struct {
  __global void* base;
  int width, height, pitch;  // the width and the pitch count bytes
  int skip;                  // the halves between the base and the operand
} Surface;

#define ON(surface) surface.base, surface.width, surface.height, surface.pitch

INLINE int bytes_skipped(Matrix m) { return (size_t)m.origin % CACHE_LINE; }
INLINE long pitch_of(Matrix m, bool along_k) { return 2 * (along_k ? m.row_step : m.col_step); }

// The most steps of k that a surface over these lines can hold.
INLINE int reach_of(Matrix m, int lines, bool along_k) {
  const long pitch = pitch_of(m, along_k), room = (pitch - bytes_skipped(m)) / 2;
  if (bytes_skipped(m) % 4 != 0 || pitch % 16 != 0 || pitch <= 0 || pitch > LONGEST) return 0;
  return along_k ? clamp((int)room, 0, m.cols & ~1) : room >= lines ? LONGEST : 0;
}

// All of k, or else whole panels. So every block of C adds up the same slices.
INLINE int steps_in_blocks(Matrix a, Matrix b) {
  const int reach = min(reach_of(a, BLOCK_ROWS, A_ALONG_K), reach_of(b, COLUMNS, B_ALONG_K));
  return reach >= a.cols && a.cols >= DEPTH ? a.cols : min(reach, a.cols) / DEPTH * DEPTH;
}

INLINE Surface surface_of(Matrix m, int lines, int steps, bool along_k) {
  const int skipped = bytes_skipped(m);
  const Surface surface = {(__global char*)m.origin - skipped,
                           skipped + 2 * (along_k ? steps : lines), along_k ? lines : steps,
                           pitch_of(m, along_k), skipped / 2};
  return surface;
}

// The `sharers` sub-groups that read the same lines each prefetch a share, in patches of 8×32.
INLINE void prefetch_panel(Surface surface, int lines, bool along_k, int first, uint sharer,
                           int sharers) {
  UNROLL for (int turn = 0; turn < divide_up(lines / 8, sharers); ++turn) {
    const int patch = (sharer + turn * sharers) % (lines / 8);
    const int2 at =
        along_k ? (int2)(first, 8 * patch) : (int2)(patch / 4 * 32, first + patch % 4 * 8);
    intel_sub_group_2d_block_prefetch_16b_8r16x2c(ON(surface), at + (int2)(surface.skip, 0));
  }
}

INLINE void prefetch_panels(Surface a, Surface b, int first) {
  prefetch_panel(a, BLOCK_ROWS, A_ALONG_K, first, subgroup_index() / DOWN, ACROSS);
  prefetch_panel(b, COLUMNS, B_ALONG_K, first, subgroup_index() % DOWN, DOWN);
}

// Gives each lane 16 halves from a row of its own. Only words can be transposed.
INLINE uint8 read_transposed(Surface surface, int x, int y) {
  uint words[8];
  intel_sub_group_2d_block_read_transpose_32b_16r8x1c(ON(surface),
                                                      (int2)((surface.skip + x) >> 1, y), words);
  return vload8(0, words);
}

INLINE void read_panel_of_a(Surface a, int first, SliceOfA rows[SLICES][VECTORS]) {
  UNROLL for (int pair = 0; pair < VECTORS; pair += 2) {
    uint words[2 * SLICES * 8];
    if (!A_ALONG_K) {
      const int2 at = (int2)(a.skip + pair * SUBGROUP, first);
      intel_sub_group_2d_block_read_transform_16b_32r16x2c(ON(a), at, words);
    }
    UNROLL for (int i = 0; i < 2; ++i) UNROLL for (int slice = 0; slice < SLICES; ++slice) {
      rows[slice][pair + i] =
          as_int8(A_ALONG_K ? read_transposed(a, first + slice * SLICE, (pair + i) * SUBGROUP)
                            : vload8(i * SLICES + slice, words));
    }
  }
}

INLINE void read_panel_of_b(Surface b, int first, SliceOfB columns[SLICES][OCTETS]) {
  ushort halves[SLICES * COLUMNS];
  if (B_ALONG_K) {
    intel_sub_group_2d_block_read_16b_32r16x2c(ON(b), (int2)(b.skip + first, 0), halves);
  }
  UNROLL for (int slice = 0; slice < SLICES; ++slice) UNROLL for (int j = 0; j < OCTETS; j += 2) {
    const short16 two = B_ALONG_K
                            ? as_short16(vload16((slice * OCTETS + j) / 2, halves))
                            : as_short16(read_transposed(b, j * OCTET, first + slice * SLICE));
    columns[slice][j] = two.lo;
    columns[slice][j + 1] = two.hi;
  }
}

INLINE void multiply_gathered(Matrix a, Matrix b, int first, BlockSums sums) {
  const int lane = get_sub_group_local_id(), steps = a.cols - first;
  SliceOfA rows[VECTORS];
  UNROLL for (int i = 0; i < VECTORS; ++i) {
    const __global ushort* row = bits_at(a, lane + i * SUBGROUP, first);
    rows[i] = as_int8((ushort16)(gather_halves(row, a.col_step, steps),
                                 gather_halves(row + 8 * a.col_step, a.col_step, steps - 8)));
  }
  SliceOfB columns[OCTETS];
  UNROLL for (int j = 0; j < OCTETS; ++j) {
    columns[j] = as_short8(
        gather_halves(bits_at(b, j * OCTET, first + lane), b.row_step, lane < steps ? OCTET : 0));
  }
  multiply_block(rows, columns, sums);
}

SUBGROUP_KERNEL gemm_engine_2d(GEMM_PARAMETERS) {
  const Place place = place_of_group(c_shape, cut, TILE_ROWS, TILE_COLS);
  const Block own = moved_inside(block_in(place), c_shape);
  if (own.own_row >= c_shape.rows || own.own_col >= c_shape.cols) return;
  const Product product = OPEN_PRODUCT(place.product);
  const int depth = product.a.cols;
  const Matrix a = block(product.a, own.row, 0, BLOCK_ROWS, depth);
  const Matrix b = block(transposed(product.b), own.col, 0, COLUMNS, depth);

  const int steps = steps_in_blocks(a, b);
  const Surface a_surface = surface_of(a, BLOCK_ROWS, steps, A_ALONG_K);
  const Surface b_surface = surface_of(b, COLUMNS, steps, B_ALONG_K);
  NO_UNROLL for (int first = 0; first < min(steps, LEAD); first += DEPTH) {
    prefetch_panels(a_surface, b_surface, first);
  }
  BlockSums sums;
  FOR_OCTETS(i, j) sums[j][i] = 0;
  NO_UNROLL for (int first = 0; first < steps; first += DEPTH) {
    SliceOfA rows[SLICES][VECTORS];
    SliceOfB columns[SLICES][OCTETS];
    read_panel_of_a(a_surface, first, rows);
    read_panel_of_b(b_surface, first, columns);
    prefetch_panels(a_surface, b_surface, first + LEAD);
    UNROLL for (int slice = 0; slice < SLICES; ++slice) {
      multiply_block(rows[slice], columns[slice], sums);
    }
  }
  NO_UNROLL for (int first = steps; first < depth; first += SLICE) {
    multiply_gathered(a, b, first, sums);
  }
  finish_block(&product, own, sums);
}
