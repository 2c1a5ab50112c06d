// The stages around the blocked elimination of large matrices on a GPU: see elimination/stages.cl.
// A launch runs one stage, and `groups` work-groups form each matrix's team.
//
// The -D options are those of team.cl, passes.cl, numbers.cl, results.cl and common/element.cl.

#define LANES_HOLD ROWS_OF_A_MATRIX
#define STATE __global
#define STATE_IS_GLOBAL 1
#define HELD 0
#define TEAM GROUP
#define HAS_EDGES 1
#include "elimination/cholesky.cl"
#include "elimination/stages.cl"

// Moves a block of columns out to be factored, and leaves zeros. Its rows are rotated so that the
// pivot rows come first and those above them last.
INLINE void take_block(Team team, Matrix work, Matrix taken, int first) {
  const Matrix columns = transposed(block(work, 0, first, work.rows, taken.cols));
  FOR_OWN_TILES(team, columns, col, row) {
    __global stored *from = address_of(columns, col, row),
                    *to =
                        address_of(taken, row < first ? row - first + work.rows : row - first, col);
    UNROLL for (int p = 0; p < PARTS; ++p) to[p] = from[p], from[p] = 0;
  }
}

// Copies a block of columns of Y = L⁻ᴴ, whose diagonal is not stored, to `plain`, and Y·D⁻¹ to
// `scaled`. They are reversed, so that gemm's sums end with their diagonal terms.
INLINE void take_inverse_factor(const System* system, Matrix plain, Matrix scaled, int first) {
  FOR_OWN_TILES(system->team, plain, row, reversed) {
    const int col = first + plain.cols - 1 - reversed;
    const element_v y = row < col    ? read_v(system->work, row, col)
                        : row == col ? one_v()
                                     : zero_v();
    write_v(plain, row, reversed, y);
    write_v(scaled, row, reversed, scale_v(y, sizes(system->state, PIVOT_RECIPROCAL, col)));
  }
}

// X = C·X̂·R in place. A work-group takes a row at a time, by way of a copy.
INLINE void unscale(const System* system, __global stored* copy, bool wanted) {
  const State state = system->state;
  const int n = wanted ? system->n : 0;
  int row = system->team.rank / GROUP;
  do {
    for (int col = index_in_group(); col < n; col += GROUP) {
      store_v(copy + origins_of(state)[col] * PARTS,
              rescale(read_v(system->work, row, col), sizes(state, COLUMN_SCALE, row),
                      sizes(state, PIVOT_ROW_SCALE, col)));
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int col = index_in_group(); col < n; col += GROUP) {
      UNROLL for (int p = 0; p < PARTS; ++p) address_of(system->work, row, col)[p] =
          copy[col * PARTS + p];
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    row += system->team.size / GROUP;
  } while (row < n);
}

// The workspace has `width` columns for each matrix, or twice as many for a definite one. They hold
// a block, or the copies of rows.
KERNEL run_stages(ELIMINATION_PARAMETERS) {
  __local part_v exchange[LOCAL_EXCHANGE];
  __local int nought;
  __local Refinement agreed[1];  // an array, since Mesa 22 crashes on an offset from a lone struct
  const int n = a_shape.rows, item = group_index() / stages.groups,
            group = group_index() % stages.groups;
  const System system = {
      {group * GROUP + index_in_group(), stages.groups * GROUP, exchange, 0, &nought},
      open_state(STATE_MEMORY(item), layout),
      n,
      columns_in_order(OPEN(a, item), job.first_attempt),
      OPEN(work, item),
      OPEN_LANES(b, item),
      OPEN_LANES(x, item),
      1,
      DEFINITE,
      .agreed = agreed};
  clear_opaque_zero(system.team);
  const Results results = OPEN_RESULTS(item);
  __global Failure* failure = (__global Failure*)(STATE_MEMORY(item) + layout.summary);
  const Matrix spare = {
      OPEN_SCRATCH(stored, workspace) + (long)item * n * stages.width * PARTS * (1 + DEFINITE),
      1,
      n,
      n,
      stages.width,
      false};

  const int first = stages.column, count = min(stages.width, n - first);
  if (DEFINITE && stages.first == stage_eliminate) {
    factor_in_tiles(&system, (Square){block(system.work, first, first, count, count), count},
                    first);
  } else if (DEFINITE && stages.first == stage_multiply) {
    const Matrix plain = block(spare, 0, 0, first + count, count);
    Matrix scaled = plain;
    scaled.origin = address_of(spare, 0, stages.width);
    take_inverse_factor(&system, plain, scaled, first);
  } else if (stages.first == stage_eliminate) {
    take_block(system.team, system.work, block(spare, 0, 0, n, count), first);
  } else if (stages.first == stage_unscale) {
    if (*failure != no_failure)
      discard(system.team, OPEN(a, item), system.x.first, job.keeps_input);
    unscale(&system, address_of(spare, 0, group), *failure == no_failure);
  } else {
    run_stage(stages.first, &system, &results, job, failure);
  }
}
