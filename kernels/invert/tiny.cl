// Inverts batches of tiny matrices on a CPU, one matrix in each lane of a vector.
// A work-item owns `rounds` runs of WIDTH matrices.
//
//   LARGEST  the largest n
//
// The steps are those of stages.cl and eliminate.cl, but each lane has its own pivots, so rows are
// swapped by masks. The other -D options are those of verdict.cl and common/element.cl.

#include "common/matrix.cl"
#include "common/prefetch.cl"
#include "invert/report.cl"

#define FOR(i, n) NO_UNROLL for (int i = 0; i < (n); ++i)
#define FOR_ALL(i, n) UNROLL for (int i = 0; i < (n); ++i)
#define BLOCK 4

typedef struct {
  int n, step;                          // an odd step between rows spreads a column over the cache
  Planes_v a[LARGEST * (LARGEST + 1)];  // by rows; scaled once loaded
  Planes_v x[LARGEST * (LARGEST + 1)];
  part_v row_scales[LARGEST], column_scales[LARGEST];
  Indices origins[LARGEST];
} Batch;

// Spare lanes repeat the last matrix.
INLINE int item_of(int first, int lane, Shape shape) { return min(first + lane, shape.batch - 1); }

INLINE void gather(Batch* batch, const __global stored* buffer, Shape shape, int first) {
  const __global stored* matrices[WIDTH];
  FOR_ALL(lane, WIDTH) {
    matrices[lane] = buffer + position(shape, item_of(first, lane, shape), 0, 0) * PARTS;
  }
  FOR(i, batch->n) FOR(j, batch->n) {
    const long place = (i * shape.row_step + j * shape.col_step) * PARTS;
    Planes_v a;
    FOR_ALL(lane, WIDTH) set_lane(&a, lane, load(matrices[lane] + place));
    batch->a[i * batch->step + j].whole = conjugate_if_v(shape.conjugate, a.whole);
  }
}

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
  FOR(swap, by_lane ? WIDTH : n - k - 1) {
    const int i = by_lane ? pivots.lane[swap] : k + 1 + swap;
    const mask_v chosen = by_lane ? lane_indices() == swap : pivots.whole == i;
    Planes_v* row = &batch->x[i * batch->step];
    FOR(j, n) {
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
INLINE Weakest eliminate(Batch* batch, Prefetch ahead[2]) {
  Weakest weakest = no_weakest();
  const int whole = batch->n / BLOCK * BLOCK;
  for (int first = 0; first < whole; first += BLOCK) {
    weakest = eliminate_block(batch, first, BLOCK, weakest, ahead);
  }
  return whole < batch->n ? eliminate_block(batch, whole, batch->n % BLOCK, weakest, ahead)
                          : weakest;
}

INLINE element_v unscaled(const Batch* batch, int i, int j) {
  const element_v x = batch->x[i * batch->step + j].whole;
  return scale_v(scale_v(x, batch->row_scales[j]), batch->column_scales[i]);
}

// Sets `defect` to (I - X·A)·probe.
INLINE void find_defect(const Batch* batch, const element_v* probe, element_v* defect) {
  const int n = batch->n;
  element_v image[LARGEST];  // in pivot order
  FOR(i, n) image[i] = zero_v();
  FOR(i, n) {
    ExactSum sum = {zero_v(), zero_v()};
    FOR(j, n) add_exact_product(&sum, batch->a[i * batch->step + j].whole, probe[j]);
    const element_v negated = negate_v(add_v(sum.value, sum.rest));
    FOR(k, n) image[k] = choose_v(batch->origins[k].whole == i, negated, image[k]);
  }
  FOR(i, n) {
    element_v sum = probe[i];
    FOR(j, n) sum = multiply_add_v(batch->x[i * batch->step + j].whole, image[j], sum);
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

// A lane that is not `wanted` leaves its matrix alone.
INLINE void scatter(const Batch* batch, __global stored* buffer, Shape shape, int first,
                    mask_v usable, Indices wanted) {
  FOR(j, batch->n) {
    __global stored* columns[WIDTH];
    FOR_ALL(lane, WIDTH) {
      columns[lane] =
          buffer +
          position(shape, item_of(first, lane, shape), 0, batch->origins[j].lane[lane]) * PARTS;
    }
    FOR(i, batch->n) {
      const Planes_v x = {choose_v(usable, unscaled(batch, i, j), not_a_number_v())};
      FOR_ALL(lane, WIDTH) {
        if (wanted.lane[lane])
          store(columns[lane] + i * shape.row_step * PARTS, get_lane(&x, lane));
      }
    }
  }
}

// The matrices in the lanes, if they lie close together, in a share for each step.
INLINE Prefetch run_of(const __global stored* buffer, Shape shape, int first) {
  const bool is_dense =
      first + WIDTH <= shape.batch && shape.batch_step <= 2 * shape.rows * shape.rows;
  return prefetch_in_shares(buffer + position(shape, first, 0, 0) * PARTS,
                            is_dense ? WIDTH * shape.batch_step * PARTS * sizeof(stored) : 0,
                            shape.rows);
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
