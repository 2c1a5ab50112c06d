// Scales the rows and columns of A by powers of two, so that their units do not steer the pivots.
// There are three candidates:
//
//   rows first     each row's largest entry goes to about 1, and then each column's. This is blind
//                  to the units of rows.
//   columns first  the reverse, which is blind to the units of columns
//   diagonal       the diagonal goes to about 1, with the same scales on both sides
//
// A matrix that looks symmetric takes the last if that leaves no large entries, as it does for a
// covariance: the others would spoil its diagonal pivots. Of the first two, the better gives the
// larger determinant, so its scales have the larger product. Where that is close, it has the
// smaller largest scales, because scaling back magnifies the inverse's errors by those.
//
// A matrix that is said to be definite always takes the last, and has its symmetry measured.
#pragma once

#include "elimination/passes.cl"

INLINE part_v diagonal_scale(part_v size) {
  return two_to(exponent_in(part_unit_scale_v(size)) >> 1);
}

#if DEFINITE

STAGE void find_maxima(const System* RESTRICT system) {
  FOR_OWN_ROWS(system, row) {
    const part_v scale = diagonal_scale(safe_magnitude(diagonal_cells(system, row)));
    set_sizes(system->state, ROW_SCALE, row, scale);
    set_sizes(system->state, COLUMN_SCALE, row, scale);
  }
}

STAGE void balance(const System* RESTRICT system) { run_pass(system, SYMMETRY, true); }

INLINE void choose_scales(const System* system) {}

#else

STAGE void find_maxima(const System* RESTRICT system) {
  run_pass(system, ROW_MAXIMA, true);
  run_pass(system, COLUMN_MAXIMA, true);
  FOR_OWN_ROWS(system, row) {
    const part_v size = safe_magnitude(diagonal_cells(system, row));
    const mask_v is_missing = part_is_zero_v(size) & is_inside(system, row);
    set_sizes(system->state, DIAGONAL_SCALE, row,
              part_choose_v(is_missing, constant_v(INFINITY), diagonal_scale(size)));
  }
}

STAGE void balance(const System* RESTRICT system) {
  run_pass(system, ROW_BALANCE, true);
  run_pass(system, COLUMN_BALANCE, true);
}

// Leaves the choice in ROW_SCALE and COLUMN_SCALE, and the scaled matrix's sums in COLUMN_SUM.
STAGE void choose_scales(const System* RESTRICT system) {
  const State state = system->state;
  enum { GAIN, FIRST_ROWS, SECOND_COLUMNS, FIRST_COLUMNS, SECOND_ROWS, DIAGONAL_NORM, COUNT };
  const int vectors[COUNT] = {0, FIRST_ROW_SCALE, COLUMN_SCALE, FIRST_COLUMN_SCALE, ROW_SCALE};
  part_v found[COUNT], own[COUNT];
  UNROLL for (int v = 0; v < COUNT; ++v) found[v] = constant_v(0);
  FOR_OWN_ROWS(system, row) {
    mask_v gain = 0;
    UNROLL for (int v = FIRST_ROWS; v <= SECOND_ROWS; ++v) {
      own[v] = sizes(state, vectors[v], row);
      gain += v < FIRST_COLUMNS ? -exponent_in(own[v]) : exponent_in(own[v]);
    }
    // Many small differences must not outweigh a large one.
    own[GAIN] = only_where((gain < -3) | (gain > 3), whole_number(gain));
    own[DIAGONAL_NORM] =
        part_choose_v(exponent_in(own[FIRST_ROWS]) == exponent_in(own[FIRST_COLUMNS]),
                      nan_as_infinity(sizes(state, DIAGONAL_SUM, row)), constant_v(INFINITY));
    UNROLL for (int v = 0; v < COUNT; ++v) {
      found[v] = sum_or_larger(v == GAIN, found[v], only_where(is_inside(system, row), own[v]));
    }
  }
  combine(system->team, found, COUNT, 1);
  const mask_v calmer = exponent_in(found[FIRST_ROWS]) + exponent_in(found[SECOND_COLUMNS]) -
                        exponent_in(found[FIRST_COLUMNS]) - exponent_in(found[SECOND_ROWS]);
  const mask_v rows_first = below(plus(found[GAIN], whole_number(calmer >> 1)), 1.5f);
  const mask_v diagonal = below(found[DIAGONAL_NORM], 2 * order_of(system));

  FOR_OWN_ROWS(system, row) {
#define CHOOSE(vector, by_rows, by_columns, by_diagonal)                                    \
  set_sizes(state, vector, row,                                                             \
            part_choose_v(diagonal& is_inside(system, row), sizes(state, by_diagonal, row), \
                          part_choose_v(rows_first, sizes(state, by_rows, row),             \
                                        sizes(state, by_columns, row))))
    CHOOSE(ROW_SCALE, FIRST_ROW_SCALE, ROW_SCALE, DIAGONAL_SCALE);
    CHOOSE(COLUMN_SCALE, COLUMN_SCALE, FIRST_COLUMN_SCALE, DIAGONAL_SCALE);
    CHOOSE(COLUMN_SUM, COLUMN_SUM, ROW_SUM, DIAGONAL_SUM);
#undef CHOOSE
  }
}

#endif

INLINE void equilibrate(const System* system) {
  find_maxima(system);
  synchronise();
  balance(system);
  synchronise();
  choose_scales(system);
  synchronise();
}

// The ROW_STEP rows of the scaled matrix from `row` on.
INLINE element_v scaled_cells(const System* system, int row, int col) {
  return with_scales(cells(system->a, row, col), sizes(system->state, ROW_SCALE, row),
                     size_at(system->state, COLUMN_SCALE, col));
}
