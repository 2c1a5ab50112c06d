// The passes around the two products of a Newton step: see state.cl. A launch runs one stage, and
// a work-item owns a share of its sweep: of elements, columns or matrices, as the stage needs.
// Â, Y, L and D are column-major, and their columns are padded to whole vectors.
//
// The -D options are those of common/denormals.cl and common/element.cl.

#include "elimination/reports.cl"
#include "refine/state.cl"

// The 1-norms of a column of Y and of D, once they are scaled back.
typedef struct {
  part iterate, correction;
} ColumnNorms;
STATIC_ASSERT(column_norms_fit, sizeof(ColumnNorms) == COLUMN_NORM_PARTS * sizeof(part));

typedef struct {
  Matrix a, x, scales, scaled, y, l, d;
  __global NewtonState* state;
  __global int* ended;
  __global ColumnNorms* norms;
  bool is_hermitian;
} Newton;

INLINE element_v scaled_back(const Newton* newton, element_v x, int row, int col) {
  return rescale(x, two_to(exponents_from(newton->scales, OF_COLUMNS, row)),
                 two_to(exponent_at(newton->scales, OF_ROWS, col)));
}

// A Hermitian X will be only Y's Hermitian part, so the rest of Y is part of its error.
INLINE element_v error_at(const Newton* newton, int row, int col) {
  const element_v d = read_whole_v(newton->d, row, col);
  if (!newton->is_hermitian) return d;
  const element_v image = conjugate_if_v(true, read_v(transposed(newton->y), row, col));
  return add_v(d, scale_v(subtract_v(read_whole_v(newton->y, row, col), image), constant_v(0.5f)));
}

INLINE void make_hermitian(Matrix x, int top, int col) {
  NO_UNROLL for (int row = max(top, col); row < min(top + WIDTH, x.rows); ++row) {
    const element lower = read(x, row, col), image = conjugate_if(true, read(x, col, row));
    const element mean = row == col ? from_part(real_part(lower))
                                    : add(lower, scale(subtract(image, lower), part_of(0.5f)));
    write(x, col, row, conjugate_if(true, mean));
    write(x, row, col, mean);
  }
}

INLINE ColumnNorms measure_column(const Newton* newton, int col) {
  element_v iterate = zero_v(), correction = zero_v();
  for (int row = 0; row < newton->y.rows; row += WIDTH) {
    iterate = add_v(
        iterate,
        from_part_v(magnitude_v(scaled_back(newton, read_whole_v(newton->y, row, col), row, col))));
    correction =
        add_v(correction,
              from_part_v(magnitude_v(scaled_back(newton, error_at(newton, row, col), row, col))));
  }
  const ColumnNorms norms = {real_part(sum_of_lanes(iterate)), real_part(sum_of_lanes(correction))};
  return norms;
}

INLINE part measured_error(const Newton* newton) {
  const int n = newton->y.cols;
  part_v iterate = constant_v(0), correction = constant_v(0);
  mask_v row_scale = 0, column_scale = 0;
  for (int col = 0; col < n; ++col) {
    iterate = larger(iterate, nan_as_infinity(part_broadcast(newton->norms[col].iterate)));
    correction = larger(correction, nan_as_infinity(part_broadcast(newton->norms[col].correction)));
    row_scale = max(row_scale, exponent_at(newton->scales, OF_ROWS, col));
    column_scale = max(column_scale, exponent_at(newton->scales, OF_COLUMNS, col));
  }
  // A correction that underflows can be neither seen nor made.
  const part_v error = larger(over(correction, iterate),
                              underflow_error(n, iterate, two_to(row_scale), two_to(column_scale)));
  return part_in_lane(part_choose_v(part_is_finite_v(iterate), error, iterate), 0);
}

// The first iterate is X itself, whose report stands unless there is nothing left to gain.
INLINE void decide(const Newton* newton, part error, bool first, Reports reports, int item) {
  __global NewtonState* state = newton->state;
  const bool halved = part_less(error, part_multiply(state->error, part_of(0.5f)));
  const bool converged = part_less(error, part_of(ROUNDOFF));
  state->error = error;
  state->accepted = halved && !first;
  *newton->ended = !halved || converged;
  if (halved && converged) {
    write_error(reports, item, part_of(ROUNDOFF));
  } else if (state->accepted) {
    write_error(reports, item, error);
  }
}

INLINE void reset_residual(const Newton* newton, int row, int col) {
  if (newton->l.rows == 0) return;
  store_v(address_of(newton->l, row, col),
          choose_v(lane_indices() + row == col, one_v(), zero_v()));
}

INLINE void run_stage(NewtonStep step, const Newton* newton, Reports reports, int item, int row,
                      int col) {
  __global NewtonState* state = newton->state;
  __global stored* iterate = address_of(newton->y, row, col);
  const bool failed = reports.host && reports.host[item].info != 0;
  if (step.stage == newton_symmetrise) {
    if (!failed) make_hermitian(newton->x, row, col);
  } else if (step.stage == newton_start) {
    if (row == 0 && col == 0) {
      *state = (NewtonState){part_of(2 * HOPELESS), false};
      *newton->ended = failed;
    }
    const element_v x = failed ? zero_v() : read_v(newton->x, row, col);
    store_v(iterate, rescale(x, two_to(-exponents_from(newton->scales, OF_COLUMNS, row)),
                             two_to(-exponent_at(newton->scales, OF_ROWS, col))));
    store_v(address_of(newton->d, row, col), zero_v());
    if (newton->scaled.rows > 0) {
      store_v(
          address_of(newton->scaled, row, col),
          rescale(read_v(newton->a, row, col), two_to(exponents_from(newton->scales, OF_ROWS, row)),
                  two_to(exponent_at(newton->scales, OF_COLUMNS, col))));
    }
    reset_residual(newton, row, col);
  } else if (step.stage == newton_advance) {
    if (state->accepted)
      write_v(newton->x, row, col,
              scaled_back(newton, read_whole_v(newton->y, row, col), row, col));
    if (*newton->ended) return;
    store_v(iterate, add_v(load_v(iterate), read_whole_v(newton->d, row, col)));
    reset_residual(newton, row, col);
  } else if (*newton->ended) {
    if (step.stage == newton_decide) state->accepted = false;
  } else if (step.stage == newton_measure) {
    newton->norms[col] = measure_column(newton, col);
  } else {
    decide(newton, measured_error(newton), step.round == 0, reports, item);
  }
}

KERNEL newton_stage(NEWTON_STAGE_PARAMETERS) {
  Shape swept = y_shape;
  if (step.stage == newton_measure || step.stage == newton_decide) swept.rows = 1;
  if (step.stage == newton_decide) swept.cols = 1;
  const Share share = share_of(sweep, swept);
  for (int item = share.item; item < share.item_end; ++item) {
    const Newton newton = {OPEN(a, item),
                           OPEN(x, item),
                           OPEN(scales, item),
                           OPEN(scaled, item),
                           OPEN(y, item),
                           OPEN(l, item),
                           OPEN(d, item),
                           OPEN_SCRATCH(NewtonState, states) + item,
                           OPEN_SCRATCH(int, ended) + item,
                           OPEN_SCRATCH(ColumnNorms, norms) + (long)item * y_shape.cols,
                           job.definite};
    for (int col = share.col; col < share.col_end; ++col) {
      for (int row = share.row; row < share.row_end; row += WIDTH) {
        run_stage(step, &newton, OPEN_REPORTS, item, row, col);
      }
    }
  }
}
