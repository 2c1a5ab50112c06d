// The passes of a solve over its right-hand sides, which follow the scaled matrix in `work`, and
// over six probes that follow those. A work-item owns a column, and `groups` work-groups a matrix.
//
// The probes are two random vectors, which size the scaled inverse; two more with A's row scales,
// which size A's own; and the matrix times the first two, whose solutions are therefore known.
// `notes` has each side's scale and each probe's finding. The -D options are those of
// invert/large.cl.

#define LEDGER __global
#include "invert/work.cl"

// After the definition of Work.
#include "invert/stages.cl"

// Mirror plan::SolvePass, plan::SolveOutcome and plan::solve_probes.
enum { PREPARE, SUBSTITUTE, FINISH, WEIGH };
enum { SOUND, DOUBTFUL, FAILED };
enum { SCALED_PROBE = 0, WEIGHTED_PROBE = 2, KNOWN_PROBE = 4, PROBES = 6 };

INLINE element probe_entry(int probe, int row) {
  return from_part(part_of(probe_weight(row * KNOWN_PROBE + probe)));
}

// Returns the column's scale.
INLINE part scale_right_side(Matrix column, Ledger ledger) {
  part_v largest = part_of_v(0);
  for (int row = 0; row < column.rows; row += WIDTH) {
    const part_v size = magnitude_v(read_v(column, row, 0));
    largest = most_v(largest, part_multiply_v(size, real_entries(ledger, ROW_SCALE, row)));
  }
  const part scale = part_unit_scale(largest_lane(largest));
  for (int row = 0; row < column.rows; row += WIDTH) {
    write_v(column, row, 0,
            scaled_v(read_v(column, row, 0), scale, real_entries(ledger, ROW_SCALE, row)));
  }
  return scale;
}

INLINE void draw_probe(Matrix column, Ledger ledger, int probe) {
  const part unit = part_divide(part_of(1), largest_entry(ledger, ROW_SCALE));
  for (int row = 0; row < column.rows; ++row) {
    const part weight = part_multiply(real_entry(ledger, ROW_SCALE, row), unit);
    write(column, row, 0,
          scale(probe_entry(probe, row), probe < WEIGHTED_PROBE ? part_of(1) : weight));
  }
}

// `upper` is a unit upper triangle, stored with zeros on and below its diagonal. The vector that
// holds a group of WIDTH unknowns is solved first, and the rows above then take them all at once.
INLINE void substitute(Matrix column, Matrix upper) {
  for (int top = (column.rows - 1) / WIDTH * WIDTH; top >= 0; top -= WIDTH) {
    Planes_v own = {read_v(column, top, 0)};
    element_v known[WIDTH];
    const __global stored* columns[WIDTH];
    UNROLL for (int j = WIDTH - 1; j >= 0; --j) {
      const int k = min(top + j, column.rows - 1);  // past the edge, the unknown is zero
      known[j] = broadcast(negate(get_lane(&own, j)));
      columns[j] = address_of(upper, 0, k);
      if (j > 0) own.whole = multiply_add_v(read_v(upper, top, k), known[j], own.whole);
    }
    write_v(column, top, 0, own.whole);
    for (int row = top - WIDTH; row >= 0; row -= WIDTH) {
      element_v sum = read_whole_v(column, row, 0);
      UNROLL for (int j = 0; j < WIDTH; ++j) sum =
          multiply_add_v(load_v(columns[j] + row * PARTS), known[j], sum);
      store_v(address_of(column, row, 0), sum);
    }
  }
}

// Returns the factor by which unscaling can magnify a relative error; infinite if it overflowed.
INLINE float unscale_solution(Matrix column, Ledger ledger, part own_scale) {
  // A large scale is cancelled against the column scales first, so that nothing underflows early.
  const part_v large = most_v(part_broadcast(own_scale), constant_v(1));
  const part_v rest = part_divide_v(large, part_broadcast(own_scale));
  const part_v unit = part_broadcast(part_divide(part_of(1), largest_entry(ledger, COLUMN_SCALE)));
  part_v scaled = part_of_v(0), weighted = part_of_v(0), unscaled = part_of_v(0);
  for (int row = 0; row < column.rows; row += WIDTH) {
    const element_v x = read_v(column, row, 0);
    const part_v scales = real_entries(ledger, COLUMN_SCALE, row);
    scaled = larger_v(scaled, magnitude_v(x));
    weighted = most_v(weighted, part_multiply_v(part_multiply_v(magnitude_v(x), unit), scales));
    write_v(column, row, 0, scale_v(scale_v(x, part_divide_v(scales, large)), rest));
    unscaled = larger_v(unscaled, magnitude_v(read_v(column, row, 0)));
  }
  const part size = largest_lane(scaled), stored_size = largest_lane(unscaled);
  if (!part_is_finite(size) || part_is_zero(size)) return 1;  // as B's own NaN or zeros make it
  if (!part_is_finite(stored_size)) return INFINITY;
  const part_v lost = underflow_error(part_broadcast(part_divide(part_of(1), stored_size)));
  const part underflow = part_divide(first_lane(smaller_v(constant_v(1), lost)), part_of(ROUNDOFF));
  return fmin((float)part_to_real(larger(part_divide(size, largest_lane(weighted)), underflow)),
              FLT_MAX);
}

// The solution's 1-norm for a weighted probe; otherwise its largest element, or largest error.
INLINE part size_probe(Matrix column, Ledger ledger, int probe) {
  part size = part_of(0);
  for (int row = 0; row < column.rows; ++row) {
    const element x = read(column, row, 0);
    if (probe >= KNOWN_PROBE) {
      size = larger(size, magnitude(subtract(x, probe_entry(probe - KNOWN_PROBE, row))));
    } else if (probe >= WEIGHTED_PROBE) {
      size = part_multiply_add(modulus(x), real_entry(ledger, COLUMN_SCALE, row), size);
    } else {
      size = larger(size, magnitude(x));
    }
  }
  return size;
}

// Of the two probes from column `first`.
INLINE part larger_finding(Matrix notes, int first) {
  return larger(real_part(read(notes, 0, first)), real_part(read(notes, 0, first + 1)));
}

// Probes cannot tell a nearly singular matrix from a singular one, so the host asks an inversion
// about any that is doubtful. The report's `info` carries the outcome to it.
INLINE void weigh(Matrix notes, Ledger ledger, Reports reports, int item) {
  const int sides = notes.cols - PROBES;
  const float magnification = fmax(as_float(ledger.progress->magnification), 1.0f);
  const part measured = larger_finding(notes, sides + KNOWN_PROBE);
  const part expected = part_multiply(part_multiply(larger_finding(notes, sides + SCALED_PROBE),
                                                    largest_entry(ledger, SCALED_A_NORM)),
                                      part_of(ROUNDOFF));
  const part error = larger(larger(part_add(measured, measured), part_of(ROUNDOFF)),
                            part_multiply(expected, part_of(0.25f)));
  const part x_norm = part_multiply(larger_finding(notes, sides + WEIGHTED_PROBE),
                                    largest_entry(ledger, ROW_SCALE));
  write_report(
      reports, item, 0,
      part_divide(part_divide(smallest_row_scale(ledger), x_norm), largest_entry(ledger, A_NORM)),
      part_multiply(error, part_of(magnification)));
  const bool sound = part_less(expected, part_of(0.002f)) && part_less(measured, part_of(0.02f));
  const bool failed = !part_less(measured, part_of(SINGULAR_ERROR)) || isinf(magnification);
  reports.host[reports.wanted.first_item + item].info = failed ? FAILED : sound ? SOUND : DOUBTFUL;
}

// SUBSTITUTE solves for the rows from `first` with their diagonal block of U.
KERNEL solve_columns(OUTPUT(work), INPUT(upper), OUTPUT(notes), REPORT_PARAMETERS, SCRATCH(ledgers),
                     long ledger_bytes, int groups, int pass, int first) {
  const int item = group_index() / groups, col = group_index() % groups * GROUP + index_in_group();
  const int n = work_shape.rows, probe = col - (notes_shape.cols - PROBES);
  if (probe >= PROBES) return;
  const Matrix column = block(as_work(OPEN(work, item)), 0, n + col, n, 1),
               notes = OPEN(notes, item);
  const Ledger ledger = open_ledger(OPEN_SCRATCH(char, ledgers) + item * ledger_bytes, n);

  if (pass == PREPARE && probe < 0) {
    write(notes, 0, col, from_part(scale_right_side(column, ledger)));
  } else if (pass == PREPARE && probe < KNOWN_PROBE) {
    draw_probe(column, ledger, probe);
  } else if (pass == SUBSTITUTE) {
    const Matrix upper = as_work(OPEN(upper, item));
    substitute(block(column, first, 0, upper.rows, 1), block(upper, 0, first, upper.rows, n));
  } else if (pass == FINISH && probe < 0) {
    const int bits = as_int(unscale_solution(column, ledger, real_part(read(notes, 0, col))));
    atomic_max(&ledger.progress->magnification, bits);
  } else if (pass == FINISH) {
    write(notes, 0, col, from_part(size_probe(column, ledger, probe)));
  } else if (pass == WEIGH && col == 0) {
    weigh(notes, ledger, OPEN_REPORTS, item);
  }
}
