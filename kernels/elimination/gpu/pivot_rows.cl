// Readies other columns for the update by a factored block: swaps their rows, and solves the pivot
// rows with L. gemm then subtracts multipliers times those rows from all the others.
//
// `rows` starts at the first pivot row. For factors, the columns before the block's own are only
// swapped. For an inverse, the block's own columns start as the identity, the solution with L goes
// to `forward`, and the pivot rows are left solved with U as well.
//
// The -D options are those of block_solve.cl and common/element.cl.

#define LANES_HOLD ROWS_OF_A_MATRIX
#define STATE __global
#define STATE_IS_GLOBAL 1
#include "elimination/gpu/block_solve.cl"

// The row whose contents the first `count` swaps bring to `row`.
INLINE int source_of(const __local int* swaps, int row, int count) {
  for (int step = count - 1; step >= 0; --step) {
    const int other = swaps[step];
    row = row == step ? other : row == other ? step : row;
  }
  return row;
}

KERNEL solve_pivot_rows(PIVOT_ROWS_PARAMETERS) {
  __local real4 strip[MOST_ROWS * QUADS(CHUNK)];
  __local element solved[CHUNK][SPAN];
  __local int swaps[MOST_ROWS], sources[MOST_ROWS], refills[MOST_ROWS];
  const uint groups = divide_up(rows_shape.cols, SPAN), item = group_index() / groups;
  const Matrix factors = OPEN(factors, item), rows = OPEN(rows, item),
               forward = OPEN(forward, item);
  const int count = factors.rows, chunks = divide_up(count, CHUNK);

  // Instead of swapping in order, each pivot row traces where it comes from. A row below them that
  // gives its contents away is refilled from one of them.
  const __global int* all_swaps = swaps_of(open_state(STATE_MEMORY(item), layout)) + place.first;
  for (int k = index_in_group(); k < count; k += GROUP) swaps[k] = all_swaps[k] - place.first;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = index_in_group(); k < count; k += GROUP) {
    const int source = sources[k] = source_of(swaps, k, k + 1);
    refills[k] = source_of(swaps, source, source < count ? 0 : count);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const int col = group_index() % groups * SPAN + index_in_group() % SPAN;
  const int top = index_in_group() / SPAN * CHUNK, own_column = col - place.own_column;
  const bool inverts = forward.rows > 0, is_own = 0 <= own_column && own_column < count;
  const bool takes_part = col < rows.cols && top < count && (inverts || !is_own);
  element values[CHUNK];
  FOR_CHUNK(i) {
    const bool reads = takes_part && !is_own && top + i < count;
    values[i] = reads                   ? load(address_of(rows, sources[top + i], col))
                : top + i == own_column ? one()
                                        : zero();
  }
  FOR_CHUNK(i) {
    if (!takes_part || is_own || top + i >= count || sources[top + i] < count) continue;
    UNROLL for (int p = 0; p < PARTS; ++p) {
      address_of(rows, sources[top + i], col)[p] = address_of(rows, refills[top + i], col)[p];
    }
  }
  barrier(CLK_GLOBAL_MEM_FENCE);

  bool upper = false;
  do {
    const int own = upper ? chunks - 1 - top / CHUNK : top / CHUNK;
    substitute(factors, upper, chunks, own, takes_part && (inverts || own_column > 0), values,
               strip, solved);
    const Matrix target = inverts && !upper ? forward : rows;
    FOR_CHUNK(i) {
      const int row = upper ? top + CHUNK - 1 - i : top + i;
      if (takes_part && row < count) write(target, row, col, values[i]);
    }
    UNROLL for (int i = 0; i < CHUNK / 2; ++i) {
      const element x = values[i];
      values[i] = values[CHUNK - 1 - i];
      values[CHUNK - 1 - i] = x;
    }
    upper = !upper;
  } while (inverts && upper);
}
