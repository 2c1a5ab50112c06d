// Reduces an m×n matrix, with m ≥ n, to a bidiagonal one by Householder reflections I - u·uᴴ.
//
// Each step takes one pass over the remaining columns. It applies the last step's two reflections,
// A -= u'·yᵀ + z·vᵀ; finds y = uᴴ·A and the top row r for the new left one; and sums w = A·r̄,
// from which the product with the new right one follows without another pass.
//
// A work-group is a team, which owns every `teams`-th group of columns; a member owns rows.
// A launch runs the phases from `first` to `last`, so only a single team may be given several.
// `a` has zeros below it to a whole vector, then TOGETHER - 1 zero columns, then the long vectors.
// The -D options are those of invert/verdict.cl and common/element.cl.

#include "invert/team.cl"
#include "svd/notes.cl"

#define TOGETHER (PLANES > 4 ? 2 : 4)  // four of the widest elements would spill
#define FOR_TOGETHER(j) UNROLL for (int j = 0; j < TOGETHER; ++j)

// Step k is the phases REFLECT + 2k and PASS + 2k. Mirrored by host/plan/singular_values.hpp.
enum { FIND_LARGEST, SCALE, REFLECT, PASS };
// Steps take turns with the two columns for u. Each team has a column for its share of w.
enum { U_EVEN, U_ODD, Z, W_SHARES };

typedef struct {
  Matrix a, vectors, notes;
  int n, teams;
  __local element* exchange;
} Job;

// A member's rows, from the vector that holds row `top`. Each keeps the same rows throughout.
#define FOR_ROWS(job, row, top) \
  for (int row = first_own_row(top); row < job.a.rows; row += GROUP * WIDTH)

INLINE int first_own_row(int top) {
  return (top / WIDTH + (index_in_group() - top / WIDTH % GROUP + GROUP) % GROUP) * WIDTH;
}

INLINE void write_whole_v(Matrix m, int row, int col, element_v x) {
  store_v(address_of(m, row, col), x);
}

// A sum down a column. Short runs are added exactly, so that its error does not grow with m.
typedef struct {
  element_v run;
  ExactSum earlier;
} LongSum;

INLINE LongSum empty_sum(void) { return (LongSum){zero_v(), {zero_v(), zero_v()}}; }

INLINE bool ends_run(int row) { return (uint)row / (GROUP * WIDTH) % 32 == 31; }

INLINE void end_run(LongSum* sum) {
  add_exact_product(&sum->earlier, sum->run, one_v());
  sum->run = zero_v();
}

INLINE element total_of(LongSum sum) {
  return sum_of_lanes(add_v(sum.earlier.value, add_v(sum.earlier.rest, sum.run)));
}

// Gives every member the team's totals.
INLINE void sum_over_team(Job job, element sums[], int count) {
#if GROUP > 1
  __local element* own = job.exchange + index_in_group();
  UNROLL for (int j = 0; j < count; ++j) own[j * GROUP] = sums[j];
  for (int span = GROUP / 2; span > 0; span /= 2) {
    synchronise();
    UNROLL for (int j = 0; j < count; ++j) {
      if (index_in_group() < span) own[j * GROUP] = add(own[j * GROUP], own[j * GROUP + span]);
    }
  }
  synchronise();
  UNROLL for (int j = 0; j < count; ++j) sums[j] = job.exchange[j * GROUP];
  synchronise();
#endif
}

INLINE void find_largest(Job job, int team, int teams) {
  part_v sizes = part_of_v(0);
  for (int col = team; col < job.n; col += teams) {
    FOR_ROWS(job, row, 0) sizes = larger_v(sizes, magnitude_v(read_whole_v(job.a, row, col)));
  }
  job.exchange[index_in_group()] = from_part(largest_lane(sizes));
  synchronise();
  if (index_in_group() == 0) {
    part largest = part_of(0);
    for (int i = 0; i < GROUP; ++i) largest = larger(largest, real_part(job.exchange[i]));
    write(job.notes, team, LARGEST, from_part(largest));
  }
  synchronise();
}

INLINE void scale_to_unit(Job job, int team, int teams) {
  const part_v factor = part_broadcast(part_unit_scale(largest_element(job.notes, job.teams)));
  for (int col = team; col < job.n; col += teams) {
    FOR_ROWS(job, row, 0)
    write_whole_v(job.a, row, col, scale_v(read_whole_v(job.a, row, col), factor));
  }
}

// The reflection that takes x to a multiple of its first axis has u = (x + shift·e₁)·factor.
typedef struct {
  part length, factor;
  element shift;
} Reflection;

INLINE Reflection reflection_for(element head, part square) {
  const part length = part_sqrt(square), size = modulus(head);
  const bool has_phase = part_less(part_multiply(length, negligible()), size);
  const part factor =
      part_divide(part_of(1), part_sqrt(part_multiply(length, part_add(length, size))));
  return (Reflection){length, part_less(negligible(), length) ? factor : part_of(0),
                      has_phase ? scale(head, part_divide(length, size)) : from_part(length)};
}

// Turns step k's top row into v, and its shares of w into z.
INLINE void reflect_row(Job job, int k) {
  element sums[2] = {zero(), zero()};  // |r|² and yᵀ·r̄
  for (int col = k + 1 + index_in_group(); col < job.n; col += GROUP) {
    const element r = read(job.notes, col, TOP_ROW), conjugate = conjugate_if(true, r);
    sums[0] = multiply_add(r, conjugate, sums[0]);
    sums[1] = multiply_add(read(job.notes, col, LEFT_FACTOR), conjugate, sums[1]);
  }
  sum_over_team(job, sums, 2);
  const Reflection right = reflection_for(read(job.notes, k + 1, TOP_ROW), real_part(sums[0]));
  if (index_in_group() == 0) write(job.notes, k, SUPERDIAGONAL, from_part(right.length));
  for (int col = k + 1 + index_in_group(); col < job.n; col += GROUP) {
    const element r = add(read(job.notes, col, TOP_ROW), col == k + 1 ? right.shift : zero());
    write(job.notes, col, RIGHT_FACTOR, scale(r, right.factor));
  }

  const element shift = conjugate_if(true, right.shift);
  const element along_u = negate(multiply_add(read(job.notes, k + 1, LEFT_FACTOR), shift, sums[1]));
  FOR_ROWS(job, row, k) {
    element_v z = multiply_v(read_whole_v(job.a, row, k + 1), broadcast(shift));
    z = multiply_add_v(read_whole_v(job.vectors, row, k % 2), broadcast(along_u), z);
    for (int team = 0; team < job.teams; ++team) {
      z = add_v(z, read_whole_v(job.vectors, row, W_SHARES + team));
      write_whole_v(job.vectors, row, W_SHARES + team, zero_v());
    }
    write_whole_v(job.vectors, row, Z, scale_v(z, part_broadcast(right.factor)));
  }
  synchronise();
}

// The last step's reflections, as they act on one column.
typedef struct {
  element_v along_u, along_z;
} Pending;

INLINE Pending pending_for(Job job, int col) {
  return (Pending){broadcast(negate(read(job.notes, col, LEFT_FACTOR))),
                   broadcast(negate(read(job.notes, col, RIGHT_FACTOR)))};
}

INLINE element_v updated(element_v a, Pending pending, element_v last_u, element_v z) {
  return multiply_add_v(z, pending.along_z, multiply_add_v(last_u, pending.along_u, a));
}

// Turns column k into step k's u, which is zero above row k.
INLINE void reflect_column(Job job, int k) {
  const Pending pending = pending_for(job, k);
  const int u = k % 2;
  LongSum squares = empty_sum();
  FOR_ROWS(job, row, k) {
    element_v x = updated(read_whole_v(job.a, row, k), pending,
                          read_whole_v(job.vectors, row, 1 - u), read_whole_v(job.vectors, row, Z));
    x = choose_v(lane_indices() + row >= k, x, zero_v());
    write_whole_v(job.vectors, row, u, x);
    squares.run = multiply_add_v(x, conjugate_if_v(true, x), squares.run);
    if (ends_run(row)) end_run(&squares);
  }
  element square[1] = {total_of(squares)};  // Mesa 22.3 crashes on the address of a struct here
  sum_over_team(job, square, 1);
  const Reflection left = reflection_for(read(job.vectors, k, u), real_part(square[0]));
  synchronise();
  if (index_in_group() == 0) write(job.notes, k, DIAGONAL, from_part(left.length));
  FOR_ROWS(job, row, k) {
    const element_v shift = choose_v(lane_indices() + row == k, broadcast(left.shift), zero_v());
    write_whole_v(
        job.vectors, row, u,
        scale_v(add_v(read_whole_v(job.vectors, row, u), shift), part_broadcast(left.factor)));
  }
  synchronise();
}

INLINE void pass_columns(Job job, int k, int team, int col) {
  Pending pending[TOGETHER];
  LongSum dots[TOGETHER];
  FOR_TOGETHER(j) {
    pending[j] = pending_for(job, col + j);
    dots[j] = empty_sum();
  }
  FOR_ROWS(job, row, k) {
    const element_v last_u = read_whole_v(job.vectors, row, 1 - k % 2);
    const element_v z = read_whole_v(job.vectors, row, Z);
    const element_v u = conjugate_if_v(true, read_whole_v(job.vectors, row, k % 2));
    FOR_TOGETHER(j) {
      const element_v a = updated(read_whole_v(job.a, row, col + j), pending[j], last_u, z);
      write_whole_v(job.a, row, col + j, a);
      dots[j].run = multiply_add_v(u, a, dots[j].run);
    }
    if (ends_run(row)) FOR_TOGETHER(j) end_run(&dots[j]);
  }
  element y[TOGETHER];
  FOR_TOGETHER(j) y[j] = total_of(dots[j]);
  sum_over_team(job, y, TOGETHER);

  element_v weights[TOGETHER];
  FOR_TOGETHER(j) {
    const element r =
        multiply_add(negate(read(job.vectors, k, k % 2)), y[j], read(job.a, k, col + j));
    weights[j] = broadcast(conjugate_if(true, r));
    if (index_in_group() != 0) continue;
    write(job.notes, col + j, LEFT_FACTOR, y[j]);
    write(job.notes, col + j, TOP_ROW, r);
  }
  FOR_ROWS(job, row, k) {
    element_v w = read_whole_v(job.vectors, row, W_SHARES + team);
    FOR_TOGETHER(j) w = multiply_add_v(read_whole_v(job.a, row, col + j), weights[j], w);
    write_whole_v(job.vectors, row, W_SHARES + team, w);
  }
  synchronise();
}

KERNEL bidiagonalise(OUTPUT(work), OUTPUT(notes), int n, int most_teams, int teams, int first,
                     int last) {
  __local element exchange[TOGETHER * GROUP];
  const int item = group_index() / teams, team = group_index() % teams;
  const Matrix a = as_work(OPEN(work, item));
  const Job job = {a,
                   block(a, 0, n + TOGETHER - 1, a.rows, a.cols),
                   as_work(OPEN(notes, item)),
                   n,
                   most_teams,
                   exchange};

  // Each branch with a barrier also ends in one. PoCL 3.1 miscompiles it otherwise.
  if (first <= FIND_LARGEST) find_largest(job, team, teams);
  if (first <= SCALE && SCALE <= last) scale_to_unit(job, team, teams);
  synchronise();
  for (int phase = max(first, (int)REFLECT); phase <= last; ++phase) {
    const int k = (phase - REFLECT) / 2;
    if (phase % 2 == REFLECT % 2) {
      if (k > 0) reflect_row(job, k - 1);
      reflect_column(job, k);
    } else {
      for (int col = k + 1 + team * TOGETHER; col < n; col += teams * TOGETHER)
        pass_columns(job, k, team, col);
    }
  }
}
