// The passes around an elimination: scale A into the work matrix, then measure the result.
// The scaled matrix is R·A·C, for diagonal R and C, and its inverse is C⁻¹·X·R⁻¹.
//
//   STRIP  the most vectors of rows that a member of the team takes at a time
//
// In each pass a member owns whole rows or whole columns, so a team can span work-groups, and
// must only be synchronised between passes. The including file defines the type Work, with
// work_v and set_work_v.
#pragma once

#include "common/matrix.cl"
#include "invert/ledger.cl"
#include "invert/report.cl"
#include "invert/team.cl"

// Tall strips, which a CPU reads fastest, but one for every member.
INLINE int strip_rows(Team team, int n) {
  return STRIP == 1 ? WIDTH : min(STRIP, divide_up(n, team.size * WIDTH)) * WIDTH;
}

// Each of the member's strips: its first row, and its number of vectors.
#define FOR_STRIPS(team, n, top, count)                                   \
  for (int height = strip_rows(team, n), top = team.rank * height, count; \
       count = divide_up(min(height, n - top), WIDTH), top < n; top += team.size * height)

#define FOR_VECTORS(s, count) for (int s = 0; s < (STRIP == 1 ? 1 : count); ++s)

// The first of each WIDTH columns that the member owns. Like its rows, they lie side by side.
#define FOR_OWN_COLUMNS(team, n, col) \
  FOR_STRIPS(team, n, first_, count_) \
  for (int col = first_; col < first_ + (STRIP == 1 ? 1 : count_) * WIDTH; col += WIDTH)

// A strip's WIDTH × WIDTH tiles, in the order that A lies in memory.
#define FOR_STRIP_TILES(a, count, s, col)                                                  \
  for (int band = a.row_step == 1 ? WIDTH : a.cols, left = 0; left < a.cols; left += band) \
  FOR_VECTORS(s, count) for (int col = left; col < left + band; col += WIDTH)

INLINE part lane_total(part_v x) { return real_part(sum_of_lanes(from_part_v(x))); }

INLINE mask_v inside(Ledger ledger, int row) { return lane_indices() + row < ledger.n; }

INLINE part largest_entry(Ledger ledger, int vector) {
  part_v largest = part_of_v(0);
  for (int row = 0; row < ledger.n; row += WIDTH) {
    const part_v own = real_entries(ledger, vector, row);
    largest = larger_v(largest, part_choose_v(inside(ledger, row), own, part_of_v(0)));
  }
  return largest_lane(largest);
}

// The scale of the largest row: the unit in which |A| is summed.
INLINE part smallest_row_scale(Ledger ledger) {
  part_v smallest = real_entries(ledger, ROW_SCALE, 0);
  for (int row = WIDTH; row < ledger.n; row += WIDTH) {
    smallest = smaller_v(smallest, real_entries(ledger, ROW_SCALE, row));
  }
  return part_negate(largest_lane(part_negate_v(smallest)));
}

STAGE void scale_rows(Team team, Matrix a, Ledger ledger) {
  if (team.rank == 0) *ledger.progress = (Progress){part_of(0), 0, 0, 0, 0};
  FOR_STRIPS(team, a.rows, top, count) {
    part_v largest[STRIP];
    FOR_VECTORS(s, count) largest[s] = part_of_v(0);
    FOR_STRIP_TILES(a, count, s, col) {
      element_v tile[WIDTH];
      read_tile(a, top + s * WIDTH, col, tile);
      UNROLL for (int j = 0; j < WIDTH; ++j) largest[s] = most_v(largest[s], magnitude_v(tile[j]));
    }
    FOR_VECTORS(s, count) {
      *entries(ledger, ROW_SCALE, top + s * WIDTH) = from_part_v(part_unit_scale_v(largest[s]));
    }
  }
}

// Lane j of the result is the total, or the largest, of the lanes of columns[j].
INLINE part_v across_lanes(element_v columns[WIDTH], bool total) {
  transpose_tile(columns);
  part_v result = real_part_v(columns[0]);
  UNROLL for (int i = 1; i < WIDTH; ++i) {
    const part_v next = real_part_v(columns[i]);
    result = total ? part_add_v(result, next) : most_v(result, next);
  }
  return result;
}

INLINE void accumulate(element_v* total, part_v x) {
  *total = from_part_v(part_add_v(real_part_v(*total), x));
}

// The column scale comes first, because the row scale alone could underflow.
INLINE element_v scaled_v(element_v x, part column_scale, part_v row_scales) {
  return scale_twice(x, part_broadcast(column_scale), row_scales);
}

STAGE void load_scaled(Team team, Matrix a, Work work, Ledger ledger) {
  if (team.rank * strip_rows(team, a.cols) >= a.cols) return;
  const part_v unit = part_broadcast(smallest_row_scale(ledger));
  FOR_OWN_COLUMNS(team, a.cols, col) {
    element_v tile[WIDTH], largest[WIDTH], norms[WIDTH];
    UNROLL for (int j = 0; j < WIDTH; ++j) largest[j] = norms[j] = zero_v();
    for (int row = 0; row < a.rows; row += WIDTH) {
      const part_v scales = real_entries(ledger, ROW_SCALE, row);
      read_tile(a, row, col, tile);
      UNROLL for (int j = 0; j < WIDTH; ++j) {
        const part_v size = part_multiply_v(magnitude_v(tile[j]), scales);
        largest[j] = from_part_v(most_v(real_part_v(largest[j]), size));
        accumulate(&norms[j], modulus_v(scale_v(tile[j], unit)));
      }
    }
    const Planes_v scales = {from_part_v(part_unit_scale_v(across_lanes(largest, false)))};
    *entries(ledger, COLUMN_SCALE, col) = scales.whole;
    *entries(ledger, A_NORM, col) = from_part_v(across_lanes(norms, true));

    UNROLL for (int j = 0; j < WIDTH; ++j) norms[j] = zero_v();
    for (int row = 0; row < a.rows; row += WIDTH) {
      const part_v row_scales = real_entries(ledger, ROW_SCALE, row);
      read_tile(a, row, col, tile);
      UNROLL for (int j = 0; j < WIDTH; ++j) {
        const element_v x = scaled_v(tile[j], real_part(get_lane(&scales, j)), row_scales);
        if (col + j < a.cols) set_work_v(work, row, col + j, x);
        accumulate(&norms[j], magnitude_v(x));
      }
    }
    *entries(ledger, SCALED_A_NORM, col) = from_part_v(across_lanes(norms, true));
    UNROLL for (int j = 0; j < WIDTH; ++j) ledger.origins[col + j] = col + j;
  }
}

// The work matrix's column `col` becomes X's column origins[col], and takes this scale with it.
INLINE part scale_of_column(Ledger ledger, int col) {
  return real_entry(ledger, ROW_SCALE, ledger.origins[col]);
}

// Rows of a column with that scale, as they are in X.
INLINE element_v unscaled_v(element_v x, Ledger ledger, int row, part column_scale) {
  return scaled_v(x, column_scale, real_entries(ledger, COLUMN_SCALE, row));
}

// Sets `result` to the scaled inverse times v, or to PROBE minus that inverse times IMAGE.
STAGE void apply_inverse(Team team, Work work, Ledger ledger, int result) {
  if (team.rank * strip_rows(team, ledger.n) >= ledger.n) return;
  const bool starts = result == PROBE;
  const part unit = starts ? part_divide(part_of(1), largest_entry(ledger, ROW_SCALE)) : part_of(0);
  FOR_STRIPS(team, ledger.n, top, count) {
    element_v sums[STRIP];
    FOR_VECTORS(s, count) sums[s] = starts ? zero_v() : *entries(ledger, PROBE, top + s * WIDTH);
    for (int col = 0; col < ledger.n; ++col) {
      const int origin = ledger.origins[col];
      const element_v factor = broadcast(
          starts
              ? from_part(part_multiply(part_multiply(real_entry(ledger, ROW_SCALE, origin), unit),
                                        part_of(probe_weight(col))))
              : negate(entry(ledger, IMAGE, origin)));
      FOR_VECTORS(s, count) {
        sums[s] = multiply_add_v(work_v(work, top + s * WIDTH, col), factor, sums[s]);
      }
    }
    FOR_VECTORS(s, count) * entries(ledger, result, top + s * WIDTH) = sums[s];
  }
}

STAGE void measure_inverse(Team team, Work work, Ledger ledger) {
  FOR_OWN_COLUMNS(team, ledger.n, left) {
    element_v norms[WIDTH], scaled_norms[WIDTH];
    for (int j = 0; j < WIDTH; ++j) {
      element_v norm = zero_v(), scaled_norm = zero_v();
      const part scale = scale_of_column(ledger, min(left + j, ledger.n - 1));
      for (int row = 0; row < ledger.n && left + j < ledger.n; row += WIDTH) {
        const element_v x = work_v(work, row, left + j);
        accumulate(&norm, modulus_v(unscaled_v(x, ledger, row, scale)));
        accumulate(&scaled_norm, magnitude_v(x));
      }
      norms[j] = norm;
      scaled_norms[j] = scaled_norm;
    }
    *entries(ledger, X_NORM, left) = from_part_v(across_lanes(norms, true));
    *entries(ledger, SCALED_X_NORM, left) = from_part_v(across_lanes(scaled_norms, true));
  }
  apply_inverse(team, work, ledger, PROBE);
}

// IMAGE = scaled A times PROBE
STAGE void apply_matrix(Team team, Matrix a, Ledger ledger) {
  FOR_STRIPS(team, a.rows, top, count) {
    ExactSum sums[STRIP];
    FOR_VECTORS(s, count) sums[s] = (ExactSum){zero_v(), zero_v()};
    FOR_STRIP_TILES(a, count, s, col) {
      const part_v row_scales = real_entries(ledger, ROW_SCALE, top + s * WIDTH);
      element_v tile[WIDTH];
      read_tile(a, top + s * WIDTH, col, tile);
      UNROLL for (int j = 0; j < WIDTH; ++j) {
        const part column_scale = real_part(ledger_lane_get(entries(ledger, COLUMN_SCALE, col), j));
        add_exact_product(&sums[s], scaled_v(tile[j], column_scale, row_scales),
                          broadcast(ledger_lane_get(entries(ledger, PROBE, col), j)));
      }
    }
    FOR_VECTORS(s, count) {
      *entries(ledger, IMAGE, top + s * WIDTH) = add_v(sums[s].value, sums[s].rest);
    }
  }
}

// The 1-norm, with X's own weights or with none.
INLINE part_v probe_size(Ledger ledger, int vector, bool weighted, part_v largest_scale) {
  part_v total = part_of_v(0);
  for (int row = 0; row < ledger.n; row += WIDTH) {
    part_v size = magnitude_v(*entries(ledger, vector, row));
    if (weighted) {
      const part_v weight = part_divide_v(real_entries(ledger, COLUMN_SCALE, row), largest_scale);
      size = part_multiply_v(size, weight);
    }
    total = part_add_v(total, part_choose_v(inside(ledger, row), size, part_of_v(0)));
  }
  return part_broadcast(lane_total(total));
}

INLINE int weakest_step(Ledger ledger) {
  Weakest weakest = no_weakest();
  for (int step = 0; step < ledger.n; ++step) {
    weakest = weaker(weakest, part_broadcast(real_entry(ledger, PIVOT_SIZE, step)), (mask_v)step);
  }
  return first_index(weakest.step);
}

// One member weighs the latest probe, and then either starts another or writes the report.
STAGE void weigh_probe(Team team, Ledger ledger, Reports reports, int item) {
  if (team.rank != 0) return;
  const Norms norms = {part_broadcast(largest_entry(ledger, A_NORM)),
                       part_broadcast(smallest_row_scale(ledger)),
                       part_broadcast(largest_entry(ledger, X_NORM)),
                       part_broadcast(largest_entry(ledger, SCALED_A_NORM)),
                       part_broadcast(largest_entry(ledger, SCALED_X_NORM)),
                       part_broadcast(largest_entry(ledger, COLUMN_SCALE)),
                       part_broadcast(largest_entry(ledger, ROW_SCALE)),
                       part_broadcast(largest_entry(ledger, PIVOT_SIZE))};
  Progress progress = *ledger.progress;
  const bool first = progress.rounds++ == 0;
  const part_v probe = probe_size(ledger, PROBE, first, norms.largest_column_scale);
  const part_v defect = probe_size(ledger, DEFECT, first, norms.largest_column_scale);
  const part_v measured =
      larger_v(part_broadcast(progress.measured), probe_error(norms, first, probe, defect));
  const Verdict verdict = judge(norms, measured, ledger.n);

  progress.measured = first_lane(measured);
  progress.singular = !any_lane(verdict.usable);
  progress.settled = !any_lane(verdict.wants_probe) || progress.rounds == MOST_PROBES;
  *ledger.progress = progress;
  if (progress.settled) {
    write_report(reports, item, progress.singular ? weakest_step(ledger) + 1 : 0,
                 first_lane(verdict.rcond), first_lane(verdict.error));
    return;
  }
  const part_v unit = part_unit_scale_v(probe_size(ledger, DEFECT, false, defect));
  for (int row = 0; row < ledger.n; row += WIDTH) {
    *entries(ledger, PROBE, row) = scale_v(*entries(ledger, DEFECT, row), unit);
  }
}
