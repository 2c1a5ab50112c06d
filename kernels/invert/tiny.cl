// Inverts batches of tiny matrices on a CPU, one matrix in each lane of a vector.
// A work-item owns `rounds` runs of WIDTH matrices.
//
// The steps are those of stages.cl and eliminate.cl, but each lane has its own pivots, so rows are
// swapped by masks. The -D options are those of tiny_batch.cl, verdict.cl and common/element.cl.

#include "invert/tiny_batch.cl"

#define BLOCK 4

INLINE void equilibrate(Batch* batch, Norms* norms) {
  const int n = batch->n;
  norms->unit = constant_v(INFINITY);
  FOR(i, n) {
    part_v largest = part_of_v(0);
    FOR(j, n) largest = most_v(largest, magnitude_v(batch->a[i * batch->step + j].whole));
    batch->row_scales[i] = part_unit_scale_v(largest);
    batch->origins[i].whole = (mask_v)i;
    norms->unit = smaller_v(norms->unit, batch->row_scales[i]);
    norms->largest_row_scale = most_v(norms->largest_row_scale, batch->row_scales[i]);
  }
  FOR(j, n) {
    part_v largest = part_of_v(0), norm = part_of_v(0), scaled_norm = part_of_v(0);
    FOR(i, n) {
      const element_v a = batch->a[i * batch->step + j].whole;
      largest = most_v(largest, part_multiply_v(magnitude_v(a), batch->row_scales[i]));
      norm = part_add_v(norm, modulus_v(scale_v(a, norms->unit)));
    }
    const part_v scale = batch->column_scales[j] = part_unit_scale_v(largest);
    FOR(i, n) {
      const element_v a =
          scale_twice(batch->a[i * batch->step + j].whole, scale, batch->row_scales[i]);
      batch->a[i * batch->step + j].whole = batch->x[i * batch->step + j].whole = a;
      scaled_norm = part_add_v(scaled_norm, magnitude_v(a));
    }
    norms->a_in_units = larger_v(norms->a_in_units, norm);
    norms->scaled_a = larger_v(norms->scaled_a, scaled_norm);
    norms->largest_column_scale = most_v(norms->largest_column_scale, scale);
  }
}

// Swaps row k with each lane's own other row, storing row k only once.
OUTLINE void swap_by_lane(Batch* batch, int k, const Indices* others) {
  Planes_v *top = &batch->x[k * batch->step], *rows[WIDTH];
  FOR_ALL(lane, WIDTH) rows[lane] = &batch->x[others->lane[lane] * batch->step];
  for (long j = 0, n = batch->n; j < n; ++j) {
    const element_v upper = top[j].whole;
    element_v raised = upper;
    FOR_ALL(lane, WIDTH) {
      const element_v lower = rows[lane][j].whole;
      raised = choose_v(lane_indices() == lane, lower, raised);
      rows[lane][j].whole = choose_v(lane_indices() == lane, upper, lower);
    }
    top[j].whole = raised;
  }
}

// Brings each lane's pivot row to row k. The row's scale and origin go with it.
INLINE void swap_in_pivots(Batch* batch, int k) {
  const int n = batch->n;
  Planes_v* top = &batch->x[k * batch->step];
  part_v largest = magnitude_v(top[k].whole);
  Indices pivots = {(mask_v)k};
  for (int i = k + 1; i < n; ++i) {
    const part_v size = magnitude_v(batch->x[i * batch->step + k].whole);
    pivots.whole = part_less_v(largest, size) ? (mask_v)i : pivots.whole;
    largest = most_v(largest, size);
  }
  // A swap for each row below, or for each lane if those are fewer.
  const bool by_lane = n - k - 1 > WIDTH;
  if (by_lane) swap_by_lane(batch, k, &pivots);
  FOR(swap, by_lane ? WIDTH : n - k - 1) {
    const int i = by_lane ? pivots.lane[swap] : k + 1 + swap;
    const mask_v chosen = by_lane ? lane_indices() == swap : pivots.whole == i;
    Planes_v* row = &batch->x[i * batch->step];
    FOR(j, by_lane ? 0 : n) {
      const element_v upper = top[j].whole, lower = row[j].whole;
      top[j].whole = choose_v(chosen, lower, upper);
      row[j].whole = choose_v(chosen, upper, lower);
    }
    const part_v scale = batch->row_scales[k], other_scale = batch->row_scales[i];
    batch->row_scales[k] = part_choose_v(chosen, other_scale, scale);
    batch->row_scales[i] = part_choose_v(chosen, scale, other_scale);
    const mask_v origin = batch->origins[k].whole, other_origin = batch->origins[i].whole;
    batch->origins[k].whole = chosen ? other_origin : origin;
    batch->origins[i].whole = chosen ? origin : other_origin;
  }
}

// Eliminates column k within the `count` columns from `first`.
INLINE void eliminate_column(Batch* batch, int k, int first, int count) {
  const int n = batch->n;
  Planes_v* top = &batch->x[k * batch->step + first];
  const element_v inverse = reciprocal_v(top[k - first].whole);
  element_v pivot_row[BLOCK];
  top[k - first].whole = one_v();
  FOR_ALL(j, BLOCK) { pivot_row[j] = j < count ? multiply_v(top[j].whole, inverse) : zero_v(); }
  FOR(i, n) {
    Planes_v* row = &batch->x[i * batch->step + first];
    const element_v multiplier = negate_v(row[k - first].whole);
    row[k - first].whole = zero_v();
    FOR_ALL(j, BLOCK) {
      if (j < count) row[j].whole = multiply_add_v(multiplier, pivot_row[j], row[j].whole);
    }
  }
  FOR_ALL(j, BLOCK) {
    if (j < count) top[j].whole = pivot_row[j];
  }
}

// Gives two other columns, which may be the same one, the steps of the `count` from `first`.
INLINE void spread_steps(Batch* batch, int first, int count, int left, int right) {
  const int n = batch->n;
  element_v lifted[BLOCK][2];
  FOR_ALL(k, BLOCK) {
    if (k >= count) break;
    Planes_v* row = &batch->x[(first + k) * batch->step];
    lifted[k][0] = row[left].whole;
    lifted[k][1] = row[right].whole;
    row[left].whole = row[right].whole = zero_v();
  }
  FOR(i, n) {
    Planes_v* row = &batch->x[i * batch->step];
    element_v sums[2] = {row[left].whole, row[right].whole};
    FOR_ALL(k, BLOCK) {
      if (k >= count) break;
      FOR_ALL(j, 2) sums[j] = multiply_add_v(row[first + k].whole, lifted[k][j], sums[j]);
    }
    row[left].whole = sums[0];
    row[right].whole = sums[1];
  }
}

INLINE Weakest eliminate_block(Batch* batch, int first, int count, Weakest weakest,
                               Prefetch ahead[2]) {
  for (int k = first; k < first + count; ++k) {
    swap_in_pivots(batch, k);
    weakest = weaker(weakest, magnitude_v(batch->x[k * batch->step + k].whole), (mask_v)k);
    eliminate_column(batch, k, first, count);
    FOR_ALL(i, 2) prefetch_share(&ahead[i]);
  }
  const int others = batch->n - count;
  for (int j = 0; j < others; j += 2) {
    const int next = min(j + 1, others - 1);
    spread_steps(batch, first, count, j < first ? j : j + count,
                 next < first ? next : next + count);
  }
  return weakest;
}

// `ahead` is memory to fetch meanwhile, a share in each step.
OUTLINE Weakest eliminate(Batch* batch, Prefetch ahead[2]) {
  Weakest weakest = no_weakest();
  const int whole = batch->n / BLOCK * BLOCK;
  for (int first = 0; first < whole; first += BLOCK) {
    weakest = eliminate_block(batch, first, BLOCK, weakest, ahead);
  }
  return whole < batch->n ? eliminate_block(batch, whole, batch->n % BLOCK, weakest, ahead)
                          : weakest;
}

// Sets `defect` to (I - X·A)·probe.
INLINE void find_defect(const Batch* batch, const element_v* probe, element_v* defect) {
  const int n = batch->n;
  Planes_v image[LARGEST];
  FOR(i, n) {
    ExactSum sum = {zero_v(), zero_v()};
    FOR(j, n) add_exact_product(&sum, batch->a[i * batch->step + j].whole, probe[j]);
    image[i].whole = negate_v(add_v(sum.value, sum.rest));
    defect[i] = probe[i];
  }
  FOR(j, n) {
    Planes_v factor;  // in pivot order
    FOR_ALL(lane, WIDTH) {
      set_lane(&factor, lane, get_lane(&image[batch->origins[j].lane[lane]], lane));
    }
    const Planes_v* column = &batch->x[j];
    FOR(i, n) defect[i] = multiply_add_v(column[i * batch->step].whole, factor.whole, defect[i]);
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
      const element_v x = batch->x[i * batch->step + j].whole;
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
    const Verdict verdict = judge(norms, measured, n);
    unsettled = verdict.wants_probe;
    if (round + 1 == MOST_PROBES || !any_lane(unsettled)) return verdict;
    const part_v scale = part_unit_scale_v(probe_size(batch, defect, false, norms));
    FOR(i, n) probe[i] = scale_v(defect[i], scale);
  }
}

KERNEL invert_tiny(INPUT(a), OUTPUT(x), REPORT_PARAMETERS, int rounds) {
  Batch batch;
  batch.n = a_shape.rows;
  batch.step = batch.n | 1;
  const int begin = get_global_id(0) * rounds * WIDTH;
  const int end = begin + min(rounds * WIDTH, a_shape.batch - begin);
  for (int first = begin; first < end; first += WIDTH) {
    const part_v none = part_of_v(0);
    Norms norms = {none, none, none, none, none, none, none, none};
    Prefetch ahead[2] = {run_of(x_buffer, x_shape, first),
                         run_of(a_buffer, a_shape, first + WIDTH)};
    gather(&batch, a_buffer, a_shape, first);
    equilibrate(&batch, &norms);
    const Weakest weakest = eliminate(&batch, ahead);
    norms.largest_pivot = weakest.largest;
    const Verdict verdict = assess(&batch, norms);

    const Indices infos = {verdict.usable ? (mask_v)0 : weakest.step + 1};
    const Planes_v rconds = {from_part_v(verdict.rcond)}, errors = {from_part_v(verdict.error)};
    FOR(lane, min(WIDTH, end - first)) {
      write_report(OPEN_REPORTS, first + lane, infos.lane[lane], real_part(get_lane(&rconds, lane)),
                   real_part(get_lane(&errors, lane)));
    }
    const Indices wanted = {reporting.keeps_singular_input ? verdict.usable : (mask_v)1};
    scatter(&batch, x_buffer, x_shape, first, verdict.usable, wanted);
  }
}
