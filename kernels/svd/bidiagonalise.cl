// Reduces an m×n matrix, with m ≥ n, to a bidiagonal one by Householder reflections I - u·uᴴ.
//
// Each step takes one pass over the remaining columns. It applies the last step's two reflections,
// A -= u'·yᵀ + z·vᵀ; finds y = uᴴ·A and the top row r for the new left one; and sums w = A·r̄,
// from which the product with the new right one follows without another pass.
//
// A tall matrix comes in several blocks of rows. Each then gets only the left reflections, which
// is its QR factorisation, and its R goes to `stacked`: a lower matrix with A's singular values.
//
// In a pass, a team owns every `teams`-th group of columns, and a member owns rows. One whole
// work-group finds each reflection. abi/svd.h has the layout and the phases of a launch.
// The -D options are those of common/element.cl and common/denormals.cl.

#include "common/exact_sum.cl"
#include "common/team.cl"
#include "svd/vectors.cl"

#define TOGETHER SVD_COLUMNS_TOGETHER(sizeof(element), WIDTH)
#define FOR_TOGETHER(j) UNROLL for (int j = 0; j < TOGETHER; ++j)

// One block of rows.
typedef struct {
  Matrix a, long_vectors, vectors;
  Matrix top_rows;  // receives step k's r: as row k of R, or in place of the last step's
  bool is_qr;
  int teams;
  __local element* sum_space;
} Block;

// A member's rows, from the vector that holds row `top`.
#define FOR_ROWS(b, team, row, top) \
  for (int row = (top / WIDTH + team.rank) * WIDTH; row < b.a.rows; row += team.size * WIDTH)

INLINE void write_whole_v(Matrix m, int row, int col, element_v x) {
  store_v(address_of(m, row, col), x);
}

// A sum down a column. Short runs are added exactly, so that its error does not grow with m.
typedef struct {
  element_v run, earlier;
} LongSum;

#define RUN_LENGTH 32

INLINE LongSum empty_sum(void) { return (LongSum){zero_v(), zero_v()}; }

// The rounding error starts the next run, and so needs no registers of its own.
INLINE void end_run(LongSum* sum) {
  ExactSum total = {sum->earlier, zero_v()};
  add_exact_product(&total, sum->run, one_v());
  *sum = (LongSum){total.rest, total.value};
}

INLINE element total_of(LongSum sum) { return sum_of_lanes(add_v(sum.earlier, sum.run)); }

INLINE int find_largest_word(Block b, Team team, int team_index) {
  bits_v largest = 0;
  for (int col = team_index; col < b.a.cols; col += b.teams) {
    FOR_ROWS(b, team, row, 0) {
      const raw_element_v x = raw_element_load_v(address_of(b.a, row, col));
      largest = max(largest, max(unsigned_bits_v(x.re), unsigned_bits_v(x.im)));
    }
  }
  return upper_word(largest_lane(largest));
}

INLINE void scale_block(Block b, Team team, int team_index, part scale) {
  for (int col = team_index; col < b.a.cols; col += b.teams) {
    FOR_ROWS(b, team, row, 0) {
      const element_v x = read_whole_v(b.a, row, col);
      write_whole_v(b.a, row, col, scale_twice(x, part_broadcast(scale), part_of_v(1)));
    }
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
INLINE void reflect_row(Block b, int k) {
  const Team group = team_of(GROUP);
  const int next = k + 1, n = b.a.cols;
  element sums[2] = {zero(), zero()};  // |r|² and yᵀ·r̄
  for (int col = next + group.rank; col < n; col += GROUP) {
    const element r = read(b.vectors, col, SVD_TOP_ROW), conjugate = conjugate_if(true, r);
    sums[0] = multiply_add(r, conjugate, sums[0]);
    sums[1] = multiply_add(read(b.vectors, col, SVD_Y), conjugate, sums[1]);
  }
  sum_over_team(group, sums, 2, b.sum_space);
  const Reflection right = reflection_for(read(b.vectors, next, SVD_TOP_ROW), real_part(sums[0]));
  if (group.rank == 0) write(b.vectors, k, SVD_SUPERDIAGONAL, from_part(right.length));
  for (int col = next + group.rank; col < n; col += GROUP) {
    const element r = add(read(b.vectors, col, SVD_TOP_ROW), col == next ? right.shift : zero());
    write(b.vectors, col, SVD_V, scale(r, right.factor));
  }

  const element shift = conjugate_if(true, right.shift);
  const element along_u = negate(multiply_add(read(b.vectors, next, SVD_Y), shift, sums[1]));
  const int shares = min(b.teams, divide_up(n - next, TOGETHER));
  FOR_ROWS(b, group, row, next) {
    element_v z = multiply_v(read_whole_v(b.a, row, next), broadcast(shift));
    z = multiply_add_v(read_whole_v(b.long_vectors, row, k % 2), broadcast(along_u), z);
    for (int share = 0; share < shares; ++share) {
      z = add_v(z, read_whole_v(b.long_vectors, row, SVD_W_SHARES + share));
    }
    write_whole_v(b.long_vectors, row, SVD_Z, scale_v(z, part_broadcast(right.factor)));
  }
  synchronise();
}

// The last step's reflections, as they act on one column.
typedef struct {
  element_v along_u, along_z;
} Pending;

INLINE Pending pending_for(Block b, int col) {
  return (Pending){broadcast(negate(read(b.vectors, col, SVD_Y))),
                   broadcast(negate(read(b.vectors, col, SVD_V)))};
}

INLINE element_v updated(element_v a, Pending pending, element_v last_u, element_v z) {
  return multiply_add_v(z, pending.along_z, multiply_add_v(last_u, pending.along_u, a));
}

// Turns column k into step k's u, which is zero above row k.
INLINE void reflect_column(Block b, int k) {
  const Team group = team_of(GROUP);
  const Pending pending = pending_for(b, k);
  const int u = k % 2;
  LongSum squares = empty_sum();
  uint terms = 0;
  FOR_ROWS(b, group, row, k) {
    element_v x =
        updated(read_whole_v(b.a, row, k), pending, read_whole_v(b.long_vectors, row, 1 - u),
                read_whole_v(b.long_vectors, row, SVD_Z));
    x = choose_v(lane_indices() + row >= k, x, zero_v());
    write_whole_v(b.long_vectors, row, u, x);
    squares.run = multiply_add_v(x, conjugate_if_v(true, x), squares.run);
    if (++terms % RUN_LENGTH == 0) end_run(&squares);
  }
  element square[1] = {total_of(squares)};  // Mesa 22.3 crashes on the address of a struct here
  sum_over_team(group, square, 1, b.sum_space);
  const Reflection left = reflection_for(read(b.long_vectors, k, u), real_part(square[0]));
  synchronise();
  if (group.rank == 0) {
    write(b.vectors, k, SVD_DIAGONAL, from_part(left.length));
    write(b.top_rows, k, k, negate(left.shift));
  }
  FOR_ROWS(b, group, row, k) {
    const element_v shift = choose_v(lane_indices() + row == k, broadcast(left.shift), zero_v());
    const element_v x = add_v(read_whole_v(b.long_vectors, row, u), shift);
    write_whole_v(b.long_vectors, row, u, scale_v(x, part_broadcast(left.factor)));
  }
  synchronise();
}

// Brings a member's rows of these columns up to date, and gives its part of their y.
INLINE void update_columns(Block b, Team team, int k, int col, element y[TOGETHER]) {
  Pending pending[TOGETHER];
  LongSum dots[TOGETHER];
  FOR_TOGETHER(j) {
    pending[j] = pending_for(b, col + j);
    dots[j] = empty_sum();
  }
  uint terms = 0;
  FOR_ROWS(b, team, row, k) {
    const element_v last_u = read_whole_v(b.long_vectors, row, 1 - k % 2);
    const element_v z = read_whole_v(b.long_vectors, row, SVD_Z);
    const element_v u = conjugate_if_v(true, read_whole_v(b.long_vectors, row, k % 2));
    FOR_TOGETHER(j) {
      const element_v a = updated(read_whole_v(b.a, row, col + j), pending[j], last_u, z);
      write_whole_v(b.a, row, col + j, a);
      dots[j].run = multiply_add_v(u, a, dots[j].run);
    }
    if (++terms % RUN_LENGTH == 0) FOR_TOGETHER(j) end_run(&dots[j]);
  }
  FOR_TOGETHER(j) y[j] = total_of(dots[j]);
}

// Records these columns' y and r, and adds their terms to the team's share of w.
INLINE void finish_columns(Block b, Team team, int team_index, int k, int col,
                           const element y[TOGETHER]) {
  const element head = negate(read(b.long_vectors, k, k % 2));
  element r[TOGETHER];
  FOR_TOGETHER(j) r[j] = multiply_add(head, y[j], read(b.a, k, col + j));
  FOR_TOGETHER(j) {
    if (team.rank != 0 || col + j >= b.a.cols) continue;
    write(b.vectors, col + j, SVD_Y, y[j]);
    write(b.top_rows, k, col + j, r[j]);
  }
  if (b.is_qr) return;

  const bool starts_share = col <= k + b.teams * TOGETHER;
  const int share = SVD_W_SHARES + team_index;
  FOR_ROWS(b, team, row, k) {
    element_v w = starts_share ? zero_v() : read_whole_v(b.long_vectors, row, share);
    FOR_TOGETHER(j) {
      w = multiply_add_v(read_whole_v(b.a, row, col + j), broadcast(conjugate_if(true, r[j])), w);
    }
    write_whole_v(b.long_vectors, row, share, w);
  }
}

// The work-group's teams, from `first_team` on, keep in step even when some have no columns left.
INLINE void pass(Block b, Team team, int first_team, int team_index, int k) {
  for (int first = k + 1 + first_team * TOGETHER; first < b.a.cols; first += b.teams * TOGETHER) {
    const int col = first + (team_index - first_team) * TOGETHER;
    element y[TOGETHER];
    FOR_TOGETHER(j) y[j] = zero();
    if (col < b.a.cols) update_columns(b, team, k, col, y);
    sum_over_team(team, y, TOGETHER, b.sum_space);
    if (col < b.a.cols) finish_columns(b, team, team_index, k, col, y);
    synchronise();
  }
}

INLINE Block shifted(Block b, int offset) {
  b.a.origin += offset;
  b.long_vectors.origin += offset;
  b.vectors.origin += offset;
  b.top_rows.origin += offset;
  b.sum_space += offset;
  return b;
}

KERNEL bidiagonalise(BIDIAGONALISE_PARAMETERS) {
  __local element sum_space[TOGETHER * SUM_SPACE];
  __local int largest;
  const int n = blocks.n, height = blocks.height;
  const int group = group_index() % phases.groups;
  const int index = group_index() / phases.groups % blocks.count;
  const int item = group_index() / phases.groups / blocks.count;
  const Team team = team_of(phases.team_size);
  const int first_team = group * (GROUP / team.size);
  const int team_index = first_team + index_in_group() / team.size;

  const Matrix work = column_major(OPEN(work, item)), vectors = column_major(OPEN(vectors, item));
  Block b = {.a = block(work, index * height, 0, height, n),
             .long_vectors = block(work, index * height, n + TOGETHER - 1, height, work.cols),
             .vectors = block(vectors, 0, index * SVD_VECTORS, vectors.rows, SVD_VECTORS),
             .is_qr = blocks.count > 1,
             .teams = phases.teams,
             .sum_space = sum_space};
  if (b.is_qr) {
    b.top_rows = block(column_major(OPEN(stacked, item)), index * n, 0, n, n);
  } else {
    b.top_rows = transposed(block(vectors, 0, SVD_TOP_ROW, n, 1));
    b.top_rows.row_step = 0;
  }

  // Each branch with a barrier also ends in one. PoCL 3.1 miscompiles it otherwise.
  if (phases.first <= SVD_FIND_LARGEST) {
    raise_to_group_max(largest_word(vectors), find_largest_word(b, team, team_index), &largest);
  }
  if (phases.first <= SVD_SCALE && SVD_SCALE <= phases.last) {
    scale_block(b, team, team_index, scale_of(vectors));
  }
  synchronise();
  for (int phase = max(phases.first, (int)SVD_REFLECT); phase <= phases.last; ++phase) {
    const int k = (phase - SVD_REFLECT) / 2;
    // A GPU's compiler would work out every phase's addresses before this loop, and spill them.
    // It cannot know that a count of teams is never negative.
    const int opaque_zero = GROUP > 1 ? phase & (phases.teams >> 31) : 0;
    const Block own = shifted(b, opaque_zero);
    if (phase % 2 == SVD_REFLECT % 2) {
      if (k > 0 && !b.is_qr) reflect_row(own, k - 1);
      reflect_column(own, k);
    } else {
      pass(own, team, first_team, team_index, k);
    }
  }
}
