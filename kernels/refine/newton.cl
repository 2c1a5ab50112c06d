// The passes around the two products of a Newton step: see course.cl. A launch runs one stage, and
// a work-item owns a share of its sweep: of elements, columns or matrices, as the stage needs.
// Y and D are column-major, and their columns are padded to whole vectors.
//
// The -D options are those of common/denormals.cl and common/element.cl.

#include "invert/report.cl"
#include "refine/course.cl"

// Mirrors plan::NewtonStage.
enum { START, MEASURE, DECIDE, ADVANCE };

// The 1-norms of a column of Y and of D.
typedef struct {
  part iterate, correction;
} ColumnNorms;

// Emulated arithmetic would drop the last bits.
INLINE void copy_as_stored(Matrix from, Matrix to, int row, int col) {
  for (int i = row; i < min(row + WIDTH, to.rows); ++i) {
    const raw_element x = raw_element_load(address_of(from, i, col));
    raw_element_store(address_of(to, i, col), x.re, x.im);
  }
}

INLINE ColumnNorms measure_column(Matrix y, Matrix d, int col) {
  element_v iterate = zero_v(), correction = zero_v();
  for (int row = 0; row < y.rows; row += WIDTH) {
    iterate = add_v(iterate, from_part_v(magnitude_v(read_whole_v(y, row, col))));
    correction = add_v(correction, from_part_v(magnitude_v(read_whole_v(d, row, col))));
  }
  const ColumnNorms norms = {real_part(sum_of_lanes(iterate)), real_part(sum_of_lanes(correction))};
  return norms;
}

INLINE part measured_error(const __global ColumnNorms* norms, int n) {
  part_v iterate = part_of_v(0), correction = part_of_v(0);
  for (int col = 0; col < n; ++col) {
    iterate = larger_v(iterate, part_broadcast(norms[col].iterate));
    correction = larger_v(correction, part_broadcast(norms[col].correction));
  }
  if (!part_is_finite(first_lane(iterate))) return part_of(INFINITY);
  // A correction that underflows can be neither seen nor made.
  return first_lane(larger_v(part_divide_v(correction, iterate),
                             underflow_error(part_divide_v(constant_v(n), iterate))));
}

// The first iterate is X itself, whose report stands unless there is nothing left to gain.
INLINE void decide(__global Course* course, part error, bool first, Reports reports, int item) {
  const bool halved = part_less(error, part_multiply(course->error, part_of(0.5f)));
  const bool converged = part_less(error, part_of(ROUNDOFF));
  course->error = error;
  course->accepted = halved && !first;
  course->ended = !halved || converged;
  if (halved && converged) {
    revise_error(reports, item, part_of(ROUNDOFF));
  } else if (course->accepted) {
    revise_error(reports, item, error);
  }
}

INLINE void run_stage(int stage, bool first, Matrix x, Matrix y, Matrix d, __global Course* course,
                      __global ColumnNorms* norms, Reports reports, int item, int row, int col) {
  if (stage == START) {
    const bool singular = reports.host[reports.wanted.first_item + item].info != 0;
    if (row == 0 && col == 0) *course = (Course){part_of(2 * SINGULAR_ERROR), false, singular};
    store_v(address_of(y, row, col), zero_v());
    store_v(address_of(d, row, col), zero_v());
    if (!singular) copy_as_stored(x, y, row, col);
  } else if (stage == ADVANCE) {
    if (course->accepted) copy_as_stored(y, x, row, col);
    if (course->ended) return;
    store_v(address_of(y, row, col), add_v(read_whole_v(y, row, col), read_whole_v(d, row, col)));
  } else if (course->ended) {
    if (stage == DECIDE) course->accepted = false;
  } else if (stage == MEASURE) {
    norms[col] = measure_column(y, d, col);
  } else {
    decide(course, measured_error(norms, y.cols), first, reports, item);
  }
}

KERNEL newton_stage(OUTPUT(x), OUTPUT(y), OUTPUT(d), SCRATCH(courses), SCRATCH(norms),
                    REPORT_PARAMETERS, int stage, int first, Sweep sweep) {
  Shape swept = y_shape;
  if (stage == MEASURE || stage == DECIDE) swept.rows = 1;
  if (stage == DECIDE) swept.cols = 1;
  const Share share = share_of(sweep, swept);
  for (int item = share.item; item < share.item_end; ++item) {
    for (int col = share.col; col < share.col_end; ++col) {
      for (int row = share.row; row < share.row_end; row += WIDTH) {
        run_stage(stage, first, OPEN(x, item), OPEN(y, item), OPEN(d, item),
                  OPEN_SCRATCH(Course, courses) + item,
                  OPEN_SCRATCH(ColumnNorms, norms) + (long)item * y_shape.cols, OPEN_REPORTS, item,
                  row, col);
      }
    }
  }
}
