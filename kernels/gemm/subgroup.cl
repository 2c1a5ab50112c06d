// gemm for Intel GPUs, with no local memory and no barriers. A sub-group owns a block of C, and
// each of its lanes every SUBGROUP-th row. B is spread over the lanes. A shuffle from a fixed lane
// costs nothing there, because any instruction can name one lane of a register.
//
//   DEPTH      the steps of k that are loaded together
//   A_ALONG_K  1 where A is contiguous along k, and 0 where it is down the rows of C
//   B_ALONG_K  1 where B is contiguous along k, and 0 where it is along the columns of C
//
// The rest is as in subgroup_block.cl. C is at least one block in size.

#include "gemm/subgroup_block.cl"

#define IS_FLOAT (STORED_AS_COMPUTED && PRECISION == 32 && !COMPLEX)
#define PER_LANE(count) (((count) + SUBGROUP - 1) / SUBGROUP)

// Unrolls DEPTH steps, at most 16, by repetition: Intel's compiler loses the pragma on long loops.
#define TWICE(text) text text
#define FOR_STEPS(step, call)                             \
  do {                                                    \
    int step = -1;                                        \
    TWICE(TWICE(TWICE(TWICE(if (++step < DEPTH) call;)))) \
  } while (false)

// Deals `count` neighbouring elements out to the lanes. Block reads need only 4-byte alignment.
INLINE void read_run(const __global stored* address, int count, bool conjugate, element* run) {
#if IS_FLOAT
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
  UNROLL for (int i = 0; i < PER_LANE(count); ++i) {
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
typedef element PanelOfB[COLUMNS][PER_LANE(DEPTH)];
#define FACTOR(panel, step, j) pick(panel[j], step)
#else
typedef element PanelOfB[1][PER_LANE(COLUMNS)];
#define FACTOR(panel, step, j) pick(panel[0], j)
#endif

// Where A runs along k, a lane loads this many steps of a row at once. Each load costs an address.
#if A_ALONG_K && IS_FLOAT && REGISTERS > 128
#define ROW_STEPS 8
#elif A_ALONG_K && IS_FLOAT
#define ROW_STEPS 4
#else
#define ROW_STEPS 1
#endif
typedef element RowsOfA[VECTORS][ROW_STEPS];

INLINE void read_steps(const __global stored* address, bool conjugate, element* steps) {
#if ROW_STEPS > 1
  JOIN(vstore, ROW_STEPS)(JOIN(vload, ROW_STEPS)(0, address), 0, steps);
#else
  steps[0] = conjugate_if(conjugate, load(address));
#endif
}

INLINE void multiply_panel_step(Matrix a, Matrix b, RowsOfA rows, PanelOfB panel, int step,
                                element sums[COLUMNS][VECTORS]) {
  element column[VECTORS];
  if (A_ALONG_K) {
    UNROLL for (int i = 0; i < VECTORS; ++i) {
      const __global stored* row = address_of(a, get_sub_group_local_id() + i * SUBGROUP, 0);
      if (step % ROW_STEPS == 0) read_steps(row + step * PARTS, a.conjugate, rows[i]);
      column[i] = rows[i][step % ROW_STEPS];
    }
  } else {
    read_run(address_of(a, 0, step), BLOCK_ROWS, a.conjugate, column);
  }
  if (!B_ALONG_K) read_run(address_of(b, step, 0), COLUMNS, b.conjugate, panel[0]);
  FOR_SUMS(i, j) sums[j][i] = multiply_add(column[i], FACTOR(panel, step, j), sums[j][i]);
}

// DEPTH steps of k. `a` and `b` start at the first of them, and at the block's corner.
INLINE void multiply_panels(Matrix a, Matrix b, element sums[COLUMNS][VECTORS]) {
  RowsOfA rows;
  PanelOfB panel;
  UNROLL for (int j = 0; j < (B_ALONG_K ? COLUMNS : 0); ++j) {
    read_run(address_of(b, 0, j), DEPTH, b.conjugate, panel[j]);
  }
  FOR_STEPS(step, multiply_panel_step(a, b, rows, panel, step, sums));
}

// One step of k, for those that fill no panel.
INLINE void multiply_step(Matrix a, Matrix b, element sums[COLUMNS][VECTORS]) {
  const int lane = get_sub_group_local_id();
  element column[VECTORS], b_row[PER_LANE(COLUMNS)];
  UNROLL for (int i = 0; i < VECTORS; ++i) column[i] = read(a, lane + i * SUBGROUP, 0);
  UNROLL for (int j = 0; j < PER_LANE(COLUMNS); ++j) {
    b_row[j] = read(b, 0, (lane + j * SUBGROUP) % COLUMNS);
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

SUBGROUP_KERNEL gemm_subgroup(GEMM_PARAMETERS) {
  const Place place = place_of_group(c_shape, cut, TILE_ROWS, TILE_COLS);
  const Block own = moved_inside(block_in(place), c_shape);
  Product product = OPEN_PRODUCT(place.product);
  const uint flags = packed_flags(&product);

  element sums[COLUMNS][VECTORS];
  FOR_SUMS(i, j) sums[j][i] = zero();
  // Offsets rather than moving pointers, which would cost the compiler's 32-bit addressing.
  long a_offset = own.row * product.a.row_step, b_offset = own.col * product.b.col_step;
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
  finish_sums(&product, spread_of(own), vectors);
}
