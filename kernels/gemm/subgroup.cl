// gemm for Intel GPUs, with no local memory and no barriers. A sub-group owns a block of C, and
// each of its lanes every SUBGROUP-th row. B is spread over the lanes. A shuffle from a fixed lane
// costs nothing there, because any instruction can name one lane of a register.
//
//   SUBGROUP      the lanes: 8 or 16
//   DOWN, ACROSS  the group's sub-groups, as a grid over its tile
//   DEPTH         the steps of k that are loaded together
//   A_ALONG_K     1 where A is contiguous along k, and 0 where it is down the rows of C
//   B_ALONG_K     1 where B is contiguous along k, and 0 where it is along the columns of C
//
// VECTORS and COLUMNS are as in gpu_tile.cl, and WIDTH is 1. C is at least one block in size.

#include "gemm/gpu_tile.cl"

#pragma OPENCL EXTENSION cl_intel_subgroups : enable

#define BLOCK_ROWS (VECTORS * SUBGROUP)
#define REGISTERS(count) (((count) + SUBGROUP - 1) / SUBGROUP)

// Deals `count` neighbouring elements out to the lanes. Block reads need only 4-byte alignment.
INLINE void read_run(const __global stored* address, int count, bool conjugate, element* run) {
#if STORED_AS_COMPUTED && PRECISION == 32 && !COMPLEX
  const __global uint* words = (const __global uint*)address;
  if (count == SUBGROUP) {
    run[0] = as_float(intel_sub_group_block_read(words));
    return;
  }
  if (count == 2 * SUBGROUP) {
    vstore2(as_float2(intel_sub_group_block_read2(words)), 0, run);
    return;
  }
  if (count == 4 * SUBGROUP) {
    vstore4(as_float4(intel_sub_group_block_read4(words)), 0, run);
    return;
  }
#endif
  const __global stored* own = address + get_sub_group_local_id() % count * PARTS;
  UNROLL for (int i = 0; i < REGISTERS(count); ++i) {
    run[i] = conjugate_if(conjugate, load(own + i * SUBGROUP * PARTS));
  }
}

// One element of a run, in every lane.
INLINE element pick(const element* run, int index) {
  Planes x = {run[index / SUBGROUP]};
  UNROLL for (int p = 0; p < PLANES; ++p) {
    x.plane[p] = intel_sub_group_shuffle(x.plane[p], index % SUBGROUP);
  }
  return x.whole;
}

// The registers that hold B for a panel: a run for each column, or one for the step at hand.
#if B_ALONG_K
typedef element PanelOfB[COLUMNS][REGISTERS(DEPTH)];
#define FACTOR(panel, step, j) pick(panel[j], step)
#else
typedef element PanelOfB[1][REGISTERS(COLUMNS)];
#define FACTOR(panel, step, j) pick(panel[0], j)
#endif

INLINE void multiply_panel_step(Matrix a, Matrix b, PanelOfB panel, int step,
                                element sums[COLUMNS][VECTORS]) {
  element column[VECTORS];
  if (A_ALONG_K) {
    UNROLL for (int i = 0; i < VECTORS; ++i) {
      const __global stored* row = address_of(a, get_sub_group_local_id() + i * SUBGROUP, 0);
      column[i] = conjugate_if(a.conjugate, load(row + step * PARTS));
    }
  } else {
    read_run(address_of(a, 0, step), BLOCK_ROWS, a.conjugate, column);
  }
  if (!B_ALONG_K) read_run(address_of(b, step, 0), COLUMNS, b.conjugate, panel[0]);
  FOR_SUMS(i, j) sums[j][i] = multiply_add(column[i], FACTOR(panel, step, j), sums[j][i]);
}

// DEPTH steps of k. `a` and `b` start at the first of them, and at the block's corner.
INLINE void multiply_panels(Matrix a, Matrix b, element sums[COLUMNS][VECTORS]) {
  PanelOfB panel;
  UNROLL for (int j = 0; j < (B_ALONG_K ? COLUMNS : 0); ++j) {
    read_run(address_of(b, 0, j), DEPTH, b.conjugate, panel[j]);
  }
  FOR_STEPS(step, multiply_panel_step(a, b, panel, step, sums));
}

// One step of k, for those that fill no panel.
INLINE void multiply_step(Matrix a, Matrix b, element sums[COLUMNS][VECTORS]) {
  const int lane = get_sub_group_local_id();
  element column[VECTORS], b_row[REGISTERS(COLUMNS)];
  UNROLL for (int i = 0; i < VECTORS; ++i) column[i] = read(a, lane + i * SUBGROUP, 0);
  UNROLL for (int j = 0; j < REGISTERS(COLUMNS); ++j) {
    b_row[j] = read(b, 0, lane % COLUMNS + j * SUBGROUP);
  }
  FOR_SUMS(i, j) sums[j][i] = multiply_add(column[i], pick(b_row, j), sums[j][i]);
}

// The matrix from `offset` on, which then moves by `distance`.
INLINE Matrix take(Matrix m, long* offset, long distance) {
  m.origin += *offset * PARTS;
  *offset += distance;
  return m;
}

// The main loop leaves no register to spare, so what the epilogue needs to know waits in one word.
// The shuffle stops the compiler from undoing that.
INLINE uint packed_flags(const Product* product) {
  const GemmPart computed = product->computed;
  return intel_sub_group_shuffle(computed.coverage.region + 4 * computed.mirror +
                                     16 * computed.coverage.real_diagonal + 32 * product->is_part,
                                 0);
}

INLINE void unpack_flags(uint flags, Product* product) {
  product->computed.coverage.region = flags & 3;
  product->computed.mirror = flags >> 2 & 3;
  product->computed.coverage.real_diagonal = flags >> 4 & 1;
  product->is_part = flags >> 5;
}

__attribute__((intel_reqd_sub_group_size(SUBGROUP))) KERNEL gemm_subgroup(GEMM_PARAMETERS) {
  const Place place = place_of_group(c_shape, cut, DOWN * BLOCK_ROWS, ACROSS * COLUMNS);
  // The shuffle tells the compiler that every lane has the same index, and so the same addresses.
  const uint index = intel_sub_group_shuffle(get_sub_group_id(), 0);
  const int own_row = place.row + index % DOWN * BLOCK_ROWS;
  const int own_col = place.col + index / DOWN * COLUMNS;
  // A block that would cross an edge moves back inside, so that no load needs a check.
  const int row = min(own_row, c_shape.rows - BLOCK_ROWS);
  const int col = min(own_col, c_shape.cols - COLUMNS);

  Product product = OPEN_PRODUCT(place.product);
  const uint flags = packed_flags(&product);

  element sums[COLUMNS][VECTORS];
  FOR_SUMS(i, j) sums[j][i] = zero();
  // Offsets rather than moving pointers, which would cost the compiler's 32-bit addressing.
  long a_offset = row * product.a.row_step, b_offset = col * product.b.col_step;
  int depth = product.a.cols;
  NO_UNROLL for (; depth >= DEPTH; depth -= DEPTH) {
    multiply_panels(take(product.a, &a_offset, DEPTH * product.a.col_step),
                    take(product.b, &b_offset, DEPTH * product.b.row_step), sums);
  }
  NO_UNROLL for (; depth > 0; --depth) {
    multiply_step(take(product.a, &a_offset, product.a.col_step),
                  take(product.b, &b_offset, product.b.row_step), sums);
  }

  unpack_flags(flags, &product);
  element_v vectors[COLUMNS][VECTORS];
  FOR_SUMS(i, j) vectors[j][i] = broadcast(sums[j][i]);
  const Spread spread = {row + get_sub_group_local_id(), col, SUBGROUP, 1, own_row, own_col};
  finish_sums(&product, spread, vectors);
}
