// Inverts batches of tiny matrices on a CPU, one matrix in each lane of a vector.
// A work-item owns `rounds` runs of WIDTH matrices.
//
//   LARGEST  the largest n
//
// The steps are those of stages.cl and eliminate.cl, but each lane has its own pivots, so rows are
// swapped by masks. The other -D options are those of verdict.cl and common/element.cl.

#include "common/matrix.cl"
#include "invert/report.cl"

#define FOR(i, n) for (int i = 0; i < (n); ++i)

typedef struct {
  int n;
  Planes_v a[LARGEST * LARGEST];  // by rows; scaled once loaded
  Planes_v x[LARGEST * LARGEST];
  part_v row_scales[LARGEST], column_scales[LARGEST];
  Indices origins[LARGEST];
} Batch;

// Spare lanes repeat the last matrix.
INLINE void gather(Batch* batch, const __global stored* buffer, Shape shape, int first) {
  FOR(lane, WIDTH) {
    const Matrix a =
        open_matrix((__global stored*)buffer, shape, min(first + lane, shape.batch - 1));
    FOR(i, batch->n) NO_UNROLL FOR(j, batch->n) {
      set_lane(&batch->a[i * batch->n + j], lane, read(a, i, j));
    }
  }
}

INLINE void equilibrate(Batch* batch, Norms* norms) {
  const int n = batch->n;
  norms->unit = constant_v(INFINITY);
  FOR(i, n) {
    part_v largest = part_of_v(0);
    FOR(j, n) largest = most_v(largest, magnitude_v(batch->a[i * n + j].whole));
    batch->row_scales[i] = part_unit_scale_v(largest);
    batch->origins[i].whole = (mask_v)i;
    norms->unit = smaller_v(norms->unit, batch->row_scales[i]);
    norms->largest_row_scale = most_v(norms->largest_row_scale, batch->row_scales[i]);
  }
  FOR(j, n) {
    part_v largest = part_of_v(0), norm = part_of_v(0), scaled_norm = part_of_v(0);
    FOR(i, n) {
      const element_v a = batch->a[i * n + j].whole;
      largest = most_v(largest, part_multiply_v(magnitude_v(a), batch->row_scales[i]));
      norm = part_add_v(norm, modulus_v(scale_v(a, norms->unit)));
    }
    const part_v scale = batch->column_scales[j] = part_unit_scale_v(largest);
    FOR(i, n) {
      const element_v a = scale_v(scale_v(batch->a[i * n + j].whole, scale), batch->row_scales[i]);
      batch->a[i * n + j].whole = batch->x[i * n + j].whole = a;
      scaled_norm = part_add_v(scaled_norm, magnitude_v(a));
    }
    norms->a_in_units = larger_v(norms->a_in_units, norm);
    norms->scaled_a = larger_v(norms->scaled_a, scaled_norm);
    norms->largest_column_scale = most_v(norms->largest_column_scale, scale);
  }
}

// Brings each lane's pivot row to row k. The row's scale and origin go with it.
INLINE void swap_in_pivots(Batch* batch, int k) {
  const int n = batch->n;
  part_v largest = magnitude_v(batch->x[k * n + k].whole);
  mask_v pivots = (mask_v)k;
  for (int i = k + 1; i < n; ++i) {
    const part_v size = magnitude_v(batch->x[i * n + k].whole);
    pivots = part_less_v(largest, size) ? (mask_v)i : pivots;
    largest = most_v(largest, size);
  }
  for (int i = k + 1; i < n; ++i) {
    const mask_v chosen = pivots == i;
    if (!any_lane(chosen)) continue;
    FOR(j, n) {
      const element_v upper = batch->x[k * n + j].whole, lower = batch->x[i * n + j].whole;
      batch->x[k * n + j].whole = choose_v(chosen, lower, upper);
      batch->x[i * n + j].whole = choose_v(chosen, upper, lower);
    }
    const part_v scale = batch->row_scales[k];
    batch->row_scales[k] = part_choose_v(chosen, batch->row_scales[i], scale);
    batch->row_scales[i] = part_choose_v(chosen, scale, batch->row_scales[i]);
    const mask_v origin = batch->origins[k].whole;
    batch->origins[k].whole = chosen ? batch->origins[i].whole : origin;
    batch->origins[i].whole = chosen ? origin : batch->origins[i].whole;
  }
}

INLINE Weakest eliminate(Batch* batch) {
  const int n = batch->n;
  Weakest weakest = no_weakest();
  FOR(k, n) {
    swap_in_pivots(batch, k);
    Planes_v* pivot_row = &batch->x[k * n];
    weakest = weaker(weakest, magnitude_v(pivot_row[k].whole), (mask_v)k);
    const element_v inverse = reciprocal_v(pivot_row[k].whole);
    pivot_row[k].whole = one_v();
    FOR(j, n) pivot_row[j].whole = multiply_v(pivot_row[j].whole, inverse);
    FOR(i, n) {
      if (i == k) continue;
      Planes_v* row = &batch->x[i * n];
      const element_v multiplier = negate_v(row[k].whole);
      row[k].whole = zero_v();
      FOR(j, n) row[j].whole = multiply_add_v(multiplier, pivot_row[j].whole, row[j].whole);
    }
  }
  return weakest;
}

INLINE element_v unscaled(const Batch* batch, int i, int j) {
  const element_v x = batch->x[i * batch->n + j].whole;
  return scale_v(scale_v(x, batch->row_scales[j]), batch->column_scales[i]);
}

// Sets `defect` to (I - X·A)·probe.
INLINE void find_defect(const Batch* batch, const element_v* probe, element_v* defect) {
  const int n = batch->n;
  element_v image[LARGEST];  // in pivot order
  FOR(i, n) image[i] = zero_v();
  FOR(i, n) {
    ExactSum sum = {zero_v(), zero_v()};
    FOR(j, n) add_exact_product(&sum, batch->a[i * n + j].whole, probe[j]);
    const element_v negated = negate_v(add_v(sum.value, sum.rest));
    FOR(k, n) image[k] = choose_v(batch->origins[k].whole == i, negated, image[k]);
  }
  FOR(i, n) {
    element_v sum = probe[i];
    FOR(j, n) sum = multiply_add_v(batch->x[i * n + j].whole, image[j], sum);
    defect[i] = sum;
  }
}

// The 1-norm, with X's own weights or with none.
INLINE part_v probe_size(const Batch* batch, const element_v* vector, bool weighted, Norms norms) {
  const part_v unit = part_divide_v(constant_v(1), norms.largest_column_scale);
  part_v total = part_of_v(0);
  FOR(i, batch->n) {
    const part_v weight = weighted ? part_multiply_v(batch->column_scales[i], unit) : constant_v(1);
    total = part_multiply_add_v(magnitude_v(vector[i]), weight, total);
  }
  return total;
}

INLINE Verdict assess(const Batch* batch, Norms norms) {
  const int n = batch->n;
  element_v probe[LARGEST], defect[LARGEST];
  FOR(i, n) probe[i] = zero_v();
  const part_v unit = part_divide_v(constant_v(1), norms.largest_row_scale);
  FOR(j, n) {
    const element_v weight = from_part_v(
        part_multiply_v(part_multiply_v(batch->row_scales[j], unit), constant_v(probe_weight(j))));
    part_v norm = part_of_v(0), scaled_norm = part_of_v(0);
    FOR(i, n) {
      const element_v x = batch->x[i * n + j].whole;
      norm = part_add_v(norm, modulus_v(unscaled(batch, i, j)));
      scaled_norm = part_add_v(scaled_norm, magnitude_v(x));
      probe[i] = multiply_add_v(x, weight, probe[i]);
    }
    norms.x = larger_v(norms.x, norm);
    norms.scaled_x = larger_v(norms.scaled_x, scaled_norm);
  }

  // A lane that is settled keeps its figure, so that it does not depend on its neighbours.
  part_v measured = part_of_v(0);
  mask_v unsettled = lane_indices() >= 0;
  for (int round = 0;; ++round) {
    find_defect(batch, probe, defect);
    const part_v error = probe_error(norms, round == 0, probe_size(batch, probe, round == 0, norms),
                                     probe_size(batch, defect, round == 0, norms));
    measured = part_choose_v(unsettled, larger_v(measured, error), measured);
    const Verdict verdict = judge(norms, measured);
    unsettled = verdict.wants_probe;
    if (round + 1 == MOST_PROBES || !any_lane(unsettled)) return verdict;
    const part_v scale = part_unit_scale_v(probe_size(batch, defect, false, norms));
    FOR(i, n) probe[i] = scale_v(defect[i], scale);
  }
}

KERNEL invert_tiny(INPUT(a), OUTPUT(x), REPORT_PARAMETERS, int rounds) {
  Batch batch;
  const int n = batch.n = a_shape.rows;
  const long begin = (long)get_global_id(0) * rounds * WIDTH;
  for (long first = begin; first < min(begin + rounds * WIDTH, (long)a_shape.batch);
       first += WIDTH) {
    const part_v none = part_of_v(0);
    Norms norms = {none, none, none, none, none, none, none};
    gather(&batch, a_buffer, a_shape, first);
    equilibrate(&batch, &norms);
    const Weakest weakest = eliminate(&batch);
    const Verdict verdict = assess(&batch, norms);

    FOR(i, n) FOR(j, n) {
      batch.x[i * n + j].whole = choose_v(verdict.usable, unscaled(&batch, i, j), not_a_number_v());
    }
    const Indices infos = {verdict.usable ? (mask_v)0 : weakest.step + 1};
    const Planes_v rconds = {from_part_v(verdict.rcond)}, errors = {from_part_v(verdict.error)};
    FOR(lane, min((long)WIDTH, a_shape.batch - first)) {
      write_report(OPEN_REPORTS, first + lane, infos.lane[lane], real_part(get_lane(&rconds, lane)),
                   real_part(get_lane(&errors, lane)));
      if (infos.lane[lane] != 0 && reporting.keeps_singular_input) continue;
      const Matrix x = OPEN(x, first + lane);
      FOR(j, n) NO_UNROLL FOR(i, n) {
        write(x, i, batch.origins[j].lane[lane], get_lane(&batch.x[i * n + j], lane));
      }
    }
  }
}
