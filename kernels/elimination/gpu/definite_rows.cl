// The triangular solves of a blocked Cholesky factorisation and of its inverse, with the L of one
// block on the diagonal. gemm then updates the other rows with the solution in `forward`.
//
// To factor, `own_column` is negative, `factors` is L's conjugate, and `rows` is the transpose of
// what lies below the block. Those become the multipliers, which are the solution over D.
//
// To invert the factor, `factors` is Lᴴ, and `rows` are those of Y = L⁻ᴴ from the diagonal on. The
// block's own columns start as the identity, and only what is above their diagonal is stored.
//
// The -D options are those of block_solve.cl and common/element.cl.

#define LANES_HOLD ROWS_OF_A_MATRIX
#define STATE __global
#define STATE_IS_GLOBAL 1
#include "elimination/gpu/block_solve.cl"

KERNEL solve_definite_rows(PIVOT_ROWS_PARAMETERS) {
  __local real4 strip[MOST_ROWS * QUADS(CHUNK)];
  __local element solved[CHUNK][SPAN];
  const uint groups = divide_up(rows_shape.cols, SPAN), item = group_index() / groups;
  const Matrix factors = OPEN(factors, item), rows = OPEN(rows, item),
               forward = OPEN(forward, item);
  const State state = open_state(STATE_MEMORY(item), layout);
  const int count = factors.rows, chunks = divide_up(count, CHUNK);
  const int col = group_index() % groups * SPAN + index_in_group() % SPAN;
  const int top = index_in_group() / SPAN * CHUNK;
  const bool upper = place.own_column >= 0, is_own = upper && col < count;
  const bool takes_part = col < rows.cols && top < count;

  element values[CHUNK];
  FOR_CHUNK(i) {
    const int row = upper ? top + CHUNK - 1 - i : top + i;
    values[i] = takes_part && !is_own && row < count ? read(rows, row, col)
                : is_own && row == col               ? one()
                                                     : zero();
  }
  substitute(factors, upper, chunks, upper ? chunks - 1 - top / CHUNK : top / CHUNK, takes_part,
             values, strip, solved);
  FOR_CHUNK(i) {
    const int row = upper ? top + CHUNK - 1 - i : top + i;
    if (!takes_part || row >= count) continue;
    write(forward, row, col, values[i]);
    if (!upper) {
      write_v(rows, row, col,
              scale_v(broadcast(values[i]), sizes(state, PIVOT_RECIPROCAL, place.first + row)));
    } else if (row < col) {
      write(rows, row, col, values[i]);
    }
  }
}
