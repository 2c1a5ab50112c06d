// Solves with the factors L·U of the work matrix, whose diagonal holds the reciprocals of U's.
// A definite matrix has L·D·Lᴴ, in the lower triangle alone, and the reciprocals are D's.
// The lanes of a vector hold separate right-hand sides.
//
//   BLOCK_ROWS  the rows whose sums a member keeps in registers together
#pragma once

#include "elimination/system.cl"

// The columns that are solved one by one before they update other rows together.
#define DIAGONAL_BLOCK (BLOCK_ROWS == 6 ? 36 : 32)

typedef struct {
  int begin, end;
} Range;

// Those rows of the vector `to` lose that block of m times those entries of the vector `from`.
STAGE void subtract_product(Team team, State state, Matrix m, Range rows, Range cols, int from,
                            int to) {
  // A CPU follows only so many streams of memory.
  const int depth = TEAM > 1 || m.col_step == 1 ? cols.end - cols.begin : DIAGONAL_BLOCK;
  for (int left = cols.begin; left < cols.end; left += depth) {
    for (int top = rows.begin + team.rank * BLOCK_ROWS; top < rows.end; top += TEAM * BLOCK_ROWS) {
      element_v sums[BLOCK_ROWS];
      long offsets[BLOCK_ROWS];
      UNROLL for (int i = 0; i < BLOCK_ROWS; ++i) {
        sums[i] = zero_v();
        offsets[i] = min(i, rows.end - 1 - top) * m.row_step * PARTS;
      }
      const __global stored* column = address_of(m, top, left);
      State known = state;
      known.elements += (long)left * WIDTH;
#if !EMULATED
#pragma unroll 4
#endif
      for (int k = left; k < min(left + depth, cols.end);
           ++k, column += m.col_step * PARTS, known.elements += WIDTH) {
        if (TEAM == 1) prefetch_line((const __global char*)column + 2 * CACHE_LINE);
        const element_v x = conjugate_if_v(m.conjugate, entries(known, from, 0));
        UNROLL for (int i = 0; i < BLOCK_ROWS; ++i) {
          sums[i] = multiply_add_v(broadcast(load(column + offsets[i])), x, sums[i]);
        }
      }
      UNROLL for (int i = 0; i < BLOCK_ROWS; ++i) {
        if (top + i >= rows.end) break;
        set_entries(state, to, top + i,
                    subtract_v(entries(state, to, top + i), conjugate_if_v(m.conjugate, sums[i])));
      }
    }
  }
}

// The turns from `begin` to `end` as rows: the same for a lower triangle, reversed for an upper.
INLINE Range rows_of_turns(int n, bool lower, int begin, int end) {
  return lower ? (Range){begin, end} : (Range){n - end, n - begin};
}

// One after another, the `count` rows of the turns from `begin` are solved in a lone member's
// registers.
INLINE void solve_in_registers(State state, Matrix m, bool lower, bool unit, int begin, int count) {
  const long direction = lower ? 1 : -1, start = lower ? begin : m.rows - 1 - begin;
  const __global stored* corner = address_of(m, start, start);
  const long down = direction * m.row_step * PARTS, across = direction * m.col_step * PARTS;
  element_v x[BLOCK_ROWS];
  UNROLL for (int i = 0; i < BLOCK_ROWS; ++i) {
    if (i >= count) break;
    x[i] = entries(state, RESIDUAL, start + direction * i);
    UNROLL for (int k = 0; k <= i; ++k) {
      const element_v entry =
          broadcast(conjugate_if(m.conjugate, load(corner + i * down + k * across)));
      if (k < i) x[i] = multiply_add_v(negate_v(entry), x[k], x[i]);
      if (k == i && !unit) x[i] = multiply_v(x[i], entry);
    }
    set_entries(state, CORRECTION, start + direction * i, x[i]);
  }
}

// The turns from `begin` to `end`, whose rows have lost their products with all earlier blocks.
INLINE void solve_diagonal_block(Team team, State state, Matrix m, bool lower, bool unit, int begin,
                                 int end) {
  const int n = m.rows;
#if TEAM == 1
  for (int turn = begin; turn < end; turn += BLOCK_ROWS) {
    const int next = min(turn + BLOCK_ROWS, end);
    subtract_product(team, state, m, rows_of_turns(n, lower, turn, next),
                     rows_of_turns(n, lower, begin, turn), CORRECTION, RESIDUAL);
    solve_in_registers(state, m, lower, unit, turn, next - turn);
  }
#else
  int turn = begin;
  do {
    const int k = lower ? turn : n - 1 - turn;
    const Range later = rows_of_turns(n, lower, turn + 1, end);
    if (team.rank < DIAGONAL_BLOCK) {
      element_v x = entries(state, RESIDUAL, k);
      x = unit ? x : multiply_v(x, broadcast(read(m, k, k)));
      if (team.rank == 0) set_entries(state, CORRECTION, k, x);
      const __global stored* entry = address_of(m, later.begin + team.rank, k);
      for (int i = later.begin + team.rank; i < later.end;
           i += TEAM, entry += TEAM * m.row_step * PARTS) {
        set_entries(state, RESIDUAL, i,
                    multiply_add_v(broadcast(negate(conjugate_if(m.conjugate, load(entry)))), x,
                                   entries(state, RESIDUAL, i)));
      }
    }
    synchronise();
  } while (++turn < end);
#endif
}

// RESIDUAL is solved with a triangle of m, and the result goes to CORRECTION.
INLINE void solve_triangle(Team team, State state, Matrix m, bool lower, bool unit) {
  const int n = m.rows;
  // Where rows are contiguous, a CPU does best to read each of them once, in full.
  const bool by_rows = TEAM == 1 && m.col_step == 1;
  int begin = 0;
  do {
    const int end = min(begin + DIAGONAL_BLOCK, n);
    subtract_product(team, state, m, rows_of_turns(n, lower, begin, by_rows ? end : n),
                     rows_of_turns(n, lower, by_rows ? 0 : max(begin - DIAGONAL_BLOCK, 0), begin),
                     CORRECTION, RESIDUAL);
    synchronise();
    solve_diagonal_block(team, state, m, lower, unit, begin, end);
    begin = end;
  } while (begin < n);
}

// CORRECTION = (L·U)⁻¹·RESIDUAL, or the same with its transpose.
STAGE void solve_with_factors(const System* RESTRICT system, bool transposes) {
  const State state = system->state;
  const bool definite = system->definite;
  Matrix m = !transposes ? system->work
             : definite  ? conjugated(system->work)
                         : transposed(system->work);
  bool lower = true;
  do {
    solve_triangle(system->team, state, m, lower, definite || lower != transposes);
    if (lower) FOR_OWN_ROWS(system, row) {
        const element_v x = entries(state, CORRECTION, row);
        set_entries(state, RESIDUAL, row,
                    definite ? multiply_v(x, broadcast(read(m, row, row))) : x);
      }
    if (definite) m = conjugated(transposed(m));
    synchronise();
    lower = !lower;
  } while (!lower);
}
