// The Sherman–Morrison update of an inverse X, in place: see abi/update_inverse.h.
//
//   project  u = X·x and v = Xᵀ·y; the denominator d = 1 + vᵀ·x, and the size of its terms
//   apply    X = shrink·(X − u·vᵀ/d), and the sizes of the change and of the result
//   judge    estimates the error from those sizes, reports it, and makes a singular result NaN
//
// u and v are both computed even where X is symmetric. Using one for the other would let the
// rounding errors that are not symmetric grow by `shrink` with every update.
//
// A team owns a tile of X, which does not run along rows. Where a matrix has several tiles, each
// team adds up what all of them left in their slots, always in the same order. The -D options are
// those of common/element.cl.

#include "abi/update_inverse.h"
#include "update_inverse/tile.cl"
#if WIDTH > 1
#include "update_inverse/vectors.cl"
#endif

#define SINGULAR_ERROR 0.25f

// The places of the sums in a slot.
enum { DOT, REACH, RESULT_SIZE, U_SIZE, V_SIZE };

// Where a team's tile lies among those of its matrix.
typedef struct {
  int row, col, down, across;  // in tiles
  Matrix slots;                // of all of those tiles
  int own;
} Seat;

INLINE Tile open_tile(Matrix inverse, Seat seat, UpdateCut cut) {
  const int rows = cut.tile_rows, cols = cut.tile_cols;
  const Tile tile = {block(inverse, seat.row * rows, seat.col * cols, rows, cols),
                     block(seat.slots, SLOT_SUMS, seat.own, rows, 1),
                     block(seat.slots, SLOT_SUMS + 2 * rows, seat.own, cols, 1),
                     block(seat.slots, SLOT_SUMS + rows, seat.own, rows, 1),
                     block(seat.slots, SLOT_SUMS + 2 * rows + cols, seat.own, cols, 1)};
  return tile;
}

// With a factor of zero, the vector is not read.
INLINE void stage_vector(Team team, Matrix from, int first, int count, element factor, Matrix to) {
  FOR_OWN(i, team, count) {
    write(to, i, 0, is_zero(factor) ? factor : multiply(factor, read(from, first + i, 0)));
  }
}

INLINE void project(const Tile* tile, Team team, element sums[2]) {
#if WIDTH > 1
  const part reach = tile->a.rows >= WIDTH ? project_vectors(tile) : project_elements(tile, team);
#else
  const part reach = project_elements(tile, team);
#endif
  sums[REACH] = from_part(reach);
  FOR_OWN(j, team, tile->a.cols) {
    sums[DOT] = multiply_add(read(tile->v, j, 0), read(tile->across, j, 0), sums[DOT]);
  }
}

INLINE part apply(const Tile* tile, Team team, element shrink) {
#if WIDTH > 1
  if (tile->a.rows >= WIDTH) return apply_vectors(tile, &shrink);
#endif
  return apply_elements(tile, team, shrink);
}

// Gives `to` the factor times the sum of `terms` vectors, which start at column `first` of `own`
// and lie `pitch` columns apart. Returns the sum of this member's magnitudes.
INLINE part gather_vector(Team team, Matrix own, int count, int first, int pitch, int terms,
                          element factor, Matrix to) {
  part size = part_of(0);
  FOR_OWN(i, team, count) {
    element sum = read(own, i, first);
    for (int term = 1; term < terms; ++term) sum = add(sum, read(own, i, first + term * pitch));
    sum = multiply(factor, sum);
    write(to, i, 0, sum);
    size = part_add(size, magnitude(sum));
  }
  return size;
}

INLINE void collect_sums(Team team, Seat seat, int first, int count, element sums[]) {
  FOR_OWN(other, team, seat.down * seat.across) {
    FOR_SUMS(j, count) sums[j] = add(sums[j], read(seat.slots, first + j, other));
  }
}

INLINE void leave_sums(Team team, Seat seat, int first, int count, const element sums[]) {
  if (team.rank > 0) return;
  FOR_SUMS(j, count) write(seat.slots, first + j, seat.own, sums[j]);
}

INLINE float ratio(part x, part y) { return (float)part_to_real(part_divide(x, y)); }

typedef struct {
  bool is_singular;
  float rcond, error;
} Judgement;

// The denominator errs by a few roundings of its terms' size, and so does the change. That counts
// for more where the result is smaller than the change. Anything not finite makes these NaN or inf.
INLINE Judgement judge(const element terms[2], const element sizes[3], int n, float roundoff) {
  const part denominator = magnitude(add(one(), terms[DOT]));
  const part reach = part_add(part_of(1), real_part(terms[REACH]));
  const float doubt = roundoff * (4 * ratio(reach, denominator) +
                                  sqrt((float)n) * ratio(magnitude(terms[DOT]), denominator));
  const part result = real_part(sizes[0]);
  const float change = ratio(part_multiply(real_part(sizes[1]), real_part(sizes[2])), result);
  const float error = 2 * roundoff + (doubt + 3 * roundoff) * change;
  const float rcond = ratio(denominator, reach);
  const bool is_singular =
      !(doubt < SINGULAR_ERROR && error < SINGULAR_ERROR && part_is_finite(result));
  const Judgement judgement = {is_singular, rcond >= 0 ? min(rcond, 1.0f) : 0,
                               is_singular ? INFINITY : error};
  return judgement;
}

INLINE void spoil(Matrix a, Team team) {
  const part nan = part_of((real)NAN);
  FOR_OWN(row, team, a.rows) {
    for (int col = 0; col < a.cols; ++col) write(a, row, col, from_parts(nan, nan));
  }
}

KERNEL update_inverse(UPDATE_INVERSE_PARAMETERS) {
  __local element space[3 * SUM_SPACE];

  const Team team = team_of(cut.team);
  const int n = inverse_shape.rows;
  const uint index = (uint)get_global_id(0) / team.size;
  Seat seat = {.down = divide_up(n, cut.tile_rows), .across = divide_up(n, cut.tile_cols)};
  const int tiles = seat.down * seat.across;
  seat.own = index % tiles;
  seat.row = seat.own % seat.down;
  seat.col = seat.own / seat.down;
  // Constants, which spare every access to a slot a multiplication and a choice.
  slots_shape.row_step = 1;
  slots_shape.conjugate = inverse_shape.conjugate = 0;
  seat.slots = block(OPEN(slots, 0), 0, index - seat.own, slots_shape.rows, tiles);

  const int rounds = GROUP == 1 ? cut.rounds : 1;
  for (int round = 0; round < rounds; ++round) {
    const int item = index / tiles * rounds + round;
    // A team without a matrix only meets the barriers.
    const bool works = item < inverse_shape.batch;
    const bool projects = works && job.first == update_project;
    const bool applies = works && job.first <= update_apply && job.last >= update_apply;
    const bool judges = works && job.last == update_judge;
    const Tile tile = open_tile(OPEN(inverse, item), seat, cut);

    element terms[2] = {zero(), zero()};
    if (projects) {
      stage_vector(team, OPEN(y, item), seat.row * cut.tile_rows, tile.a.rows,
                   from_coefficient(y_factor), tile.down);
      stage_vector(team, OPEN(x, item), seat.col * cut.tile_cols, tile.a.cols,
                   from_coefficient(x_factor), tile.across);
    }
    synchronise();
    if (projects) project(&tile, team, terms);
    if (works && !projects) collect_sums(team, seat, DOT, 2, terms);
    sum_over_team(team, terms, 2, space);
    if (projects && !applies) leave_sums(team, seat, DOT, 2, terms);

    element sizes[3] = {zero(), zero(), zero()};
    if (applies) {
      const element factor =
          negate(multiply(from_coefficient(shrink), reciprocal(add(one(), terms[DOT]))));
      const part u_size = gather_vector(team, tile.u, tile.a.rows, -seat.col * seat.down, seat.down,
                                        seat.across, one(), tile.down);
      const part v_size =
          gather_vector(team, tile.v, tile.a.cols, -seat.row, 1, seat.down, factor, tile.across);
      if (seat.col == 0) sizes[1] = from_part(u_size);
      if (seat.row == 0) sizes[2] = from_part(v_size);
    }
    synchronise();
    if (applies) sizes[0] = from_part(apply(&tile, team, from_coefficient(shrink)));
    if (judges && !applies) collect_sums(team, seat, RESULT_SIZE, 3, sizes);
    sum_over_team(team, sizes, 3, space);
    if (applies && !judges) leave_sums(team, seat, RESULT_SIZE, 3, sizes);

    if (judges) {
      const Judgement judgement = judge(terms, sizes, n, job.roundoff);
      if (judgement.is_singular) spoil(tile.a, team);
      if (job.first_report >= 0 && seat.own == 0 && team.rank == 0) {
        __global int* report = reports + 3L * (job.first_report + item);
        report[0] = judgement.is_singular;
        report[1] = as_int(judgement.rcond);
        report[2] = as_int(judgement.error);
      }
    }
  }
}
