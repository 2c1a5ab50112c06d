// The passes over a whole matrix. Each reduces every row, or every column, to a few numbers.
//
//   CREW  on a GPU, the members of the team that share a line; 1 on a CPU
//
// Below, Â is the scaled matrix R·A·C and X̂ is its inverse, with its columns in pivot order.
#pragma once

#include "elimination/system.cl"

typedef enum {
  ROW_MAXIMA,      // FIRST_ROW_SCALE takes each row's largest entry to about 1
  COLUMN_MAXIMA,   // and FIRST_COLUMN_SCALE each column's
  SYMMETRY,        // ASYMMETRY, the sums of Â - Âᴴ; and COLUMN_SUM and A_SUM as below
  ROW_BALANCE,     // ROW_SCALE does the same after FIRST_COLUMN_SCALE; ROW_SUM is the result's,
                   // and DIAGONAL_SUM that of the rows with DIAGONAL_SCALE on both sides
  COLUMN_BALANCE,  // the reverse, and A_SUM, of A's columns in units of their first scale
  INVERSE_SUMS,    // SCALED_X_SUM and X_SUM, of the columns of X̂ and of X
  ROUGH_SOLUTION,  // SOLUTION = C·X̂·RESIDUAL, in A's own units
  ROUGH_RESIDUAL,  // RESIDUAL = RIGHT_SIDE - R·A·SOLUTION, for that solution
  EXACT_RESIDUAL,  // RESIDUAL = RIGHT_SIDE - Â·SOLUTION, in extended precision
  APPLY_INVERSE,   // CORRECTION = X̂·RESIDUAL
} Pass;

// A matrix counts as symmetric while no entry of Â - Âᴴ is larger than this, which leaves room for
// the rounding of the products that a covariance comes from. A line with one gets an infinite sum.
// An emulated product is sure of fewer bits than ROUNDOFF, which is what it typically has.
#define SYMMETRY_TOLERANCE (256 * (EMULATED ? 0x1p-44f : ROUNDOFF))

// x·first·second, for two scales of A. Those of a definite matrix have a product that is in range.
INLINE element_v with_scales(element_v x, part_v first, part_v second) {
#if DEFINITE && !EMULATED
  return scale_twice(x, first * second, 1);
#else
  return rescale(x, first, second);
#endif
}

// The matrix whose rows are the pass's lines.
INLINE Grid lines_of(const System* system, Pass pass) {
  const bool reads_a = pass <= COLUMN_BALANCE || pass == ROUGH_RESIDUAL || pass == EXACT_RESIDUAL;
  Grid m = reads_a ? system->a : system->work;
#if ROW_STEP > 1
  if (!reads_a) m = contiguous(m);
#endif
  if (MATRIX_LANES > 1)
    m.row_step = LANES_PITCH(order_of(system)), m.col_step = 1;  // as the compiler can see
  return pass == COLUMN_MAXIMA || pass == COLUMN_BALANCE || pass == INVERSE_SUMS ? flipped(m) : m;
}

// A line's totals. An element takes PARTS of them, and an exact sum twice that.
#define TOTALS 4
typedef struct {
  part_v of[TOTALS];
} Totals;

INLINE int totals_in(Pass pass) {
  if (pass <= COLUMN_MAXIMA) return 1;
  if (pass <= COLUMN_BALANCE) return pass == SYMMETRY ? 4 : 3;
  return pass == INVERSE_SUMS ? 2 : pass == EXACT_RESIDUAL ? 2 * PARTS : PARTS;
}
#define FOR_TOTALS(t, pass) UNROLL for (int t = 0; t < TOTALS; ++t) if (t < totals_in(pass))

INLINE Totals no_totals(void) {
  const part_v none = constant_v(0);
  return (Totals){{none, none, none, none}};
}

INLINE element_v element_in(const Totals* totals, int index) {
  return from_parts_v(totals->of[index * PARTS], totals->of[index * PARTS + COMPLEX]);
}
INLINE void set_element_in(Totals* totals, int index, element_v x) {
  UNROLL for (int c = 0; c < PARTS; ++c) totals->of[index * PARTS + c] = part_of_entry(x, c);
}

// Adds entry `place` of `line`. With `along`, the lanes hold one line's entries, not several
// lines'. `rest` is x's mirror image for SYMMETRY, and else what loading x rounded away, which
// only emulation does.
INLINE void add_value(Pass pass, Totals* totals, State state, element_v x, element_v rest, int line,
                      int place, bool along) {
#define OWN(vector) (along ? size_at(state, vector, line) : sizes(state, vector, line))
#define OTHER(vector) (along ? sizes(state, vector, place) : size_at(state, vector, place))
#define FACTOR(vector) (along ? entries(state, vector, place) : entry_at(state, vector, place))
  part_v* total = totals->of;
  if (pass <= COLUMN_MAXIMA) {
    total[0] = larger_number(total[0], safe_magnitude(x));
  } else if (pass == SYMMETRY) {
    const element_v scaled = with_scales(x, OWN(ROW_SCALE), OTHER(ROW_SCALE));
    const element_v image =
        with_scales(conjugate_if_v(true, rest), OWN(ROW_SCALE), OTHER(ROW_SCALE));
    const part_v difference = magnitude_v(subtract_v(scaled, image));
    total[0] = larger_number(total[0], difference);
    total[3] = plus(total[3], difference);
    total[1] = plus(total[1], safe_magnitude(scaled));
    // The sum can overflow where A is not definite. Only an entry that is not finite makes it NaN.
    // Multiplying by zero would not show that, because Mesa folds the product.
    const part_v size = modulus_v(scale_v(x, OWN(ROW_SCALE)));
    total[2] =
        plus(total[2], part_choose_v(part_is_finite_v(safe_magnitude(x)), size, constant_v(NAN)));
  } else if (pass <= COLUMN_BALANCE) {
    const int first_scale = pass == ROW_BALANCE ? FIRST_COLUMN_SCALE : FIRST_ROW_SCALE;
    const part_v size = times(safe_magnitude(x), OTHER(first_scale));
    total[0] = larger_number(total[0], size);
    total[1] = plus(total[1], size);
    total[2] = pass == ROW_BALANCE
                   ? part_multiply_add_v(safe_magnitude(x), OTHER(DIAGONAL_SCALE), total[2])
                   : plus(total[2], modulus_v(scale_v(x, OWN(FIRST_COLUMN_SCALE))));
  } else if (pass == INVERSE_SUMS) {
    total[0] = plus(total[0], magnitude_v(x));
    total[1] = plus(total[1], modulus_v(with_scales(x, OWN(PIVOT_ROW_SCALE), OTHER(COLUMN_SCALE))));
  } else if (pass == EXACT_RESIDUAL) {
    ExactSum sum = {element_in(totals, 0), element_in(totals, 1)};
    add_exact_product(&sum, rescale(x, OWN(ROW_SCALE), OTHER(COLUMN_SCALE)), FACTOR(SOLUTION));
#if EMULATED
    sum.rest = multiply_add_v(rescale(rest, OWN(ROW_SCALE), OTHER(COLUMN_SCALE)), FACTOR(SOLUTION),
                              sum.rest);
#endif
    set_element_in(totals, 0, sum.value);
    set_element_in(totals, 1, sum.rest);
  } else {
    const element_v factor = FACTOR(pass == ROUGH_RESIDUAL ? SOLUTION : RESIDUAL);
    set_element_in(totals, 0, multiply_add_v(x, factor, element_in(totals, 0)));
  }
#undef OWN
#undef OTHER
#undef FACTOR
}

INLINE void add_entry(Pass pass, Totals* totals, State state, Grid m, int line, int place,
                      bool along) {
  const element_v x = along ? cells(flipped(m), place, line) : cells(m, line, place);
  element_v rest = pass == SYMMETRY ? cells(flipped(m), line, place) : zero_v();
#if EMULATED && !HELD
  if (pass == EXACT_RESIDUAL)
    rest = along ? rest_of_cells(flipped(m), place, line) : rest_of_cells(m, line, place);
#endif
  add_value(pass, totals, state, x, rest, line, place, along);
}

// Joins the totals of two pieces of a line.
INLINE void add_totals(Pass pass, Totals* totals, Totals other) {
  FOR_TOTALS(t, pass) {
    if (pass == EXACT_RESIDUAL && t < PARTS) {
      add_exact_part(&totals->of[t], &totals->of[t + PARTS], other.of[t], constant_v(1));
    } else {
      totals->of[t] = sum_or_larger(t > 0 || pass > COLUMN_BALANCE, totals->of[t], other.of[t]);
    }
  }
}

INLINE void finish_lines(Pass pass, Totals totals, State state, int line) {
  const part_v unit = part_unit_scale_v(totals.of[0]);
  const element_v sum = element_in(&totals, 0);
  if (pass <= COLUMN_MAXIMA) {
    set_sizes(state, pass == ROW_MAXIMA ? FIRST_ROW_SCALE : FIRST_COLUMN_SCALE, line, unit);
  } else if (pass == SYMMETRY) {
    // Entries that overflow once they are scaled leave NaN, and are for the pivots to find.
    const part_v sum = only_where(part_is_finite_v(totals.of[3]), totals.of[3]);
    set_sizes(state, ASYMMETRY, line,
              part_choose_v(below(totals.of[0], SYMMETRY_TOLERANCE), sum, constant_v(INFINITY)));
    set_sizes(state, COLUMN_SUM, line, totals.of[1]);
    set_sizes(state, A_SUM, line, totals.of[2]);
  } else if (pass <= COLUMN_BALANCE) {
    set_sizes(state, pass == ROW_BALANCE ? ROW_SCALE : COLUMN_SCALE, line, unit);
    set_sizes(state, pass == ROW_BALANCE ? ROW_SUM : COLUMN_SUM, line, times(totals.of[1], unit));
    if (pass == COLUMN_BALANCE) set_sizes(state, A_SUM, line, totals.of[2]);
    if (pass == ROW_BALANCE) {
      set_sizes(state, DIAGONAL_SUM, line, times(totals.of[2], sizes(state, DIAGONAL_SCALE, line)));
    }
  } else if (pass == INVERSE_SUMS) {
    set_sizes(state, SCALED_X_SUM, line, totals.of[0]);
    set_sizes(state, X_SUM, line, totals.of[1]);
  } else if (pass == ROUGH_SOLUTION) {
    set_entries(state, SOLUTION, line, scale_v(sum, sizes(state, COLUMN_SCALE, line)));
  } else if (pass == ROUGH_RESIDUAL) {
    const element_v image = scale_v(sum, sizes(state, ROW_SCALE, line));
    set_residual(state, line, subtract_v(entries(state, RIGHT_SIDE, line), image));
  } else if (pass == EXACT_RESIDUAL) {
    element_v rest = element_in(&totals, 1);
    if (EMULATED) rest = subtract_v(rest, entries(state, RIGHT_SIDE_REST, line));
    const element_v left = subtract_v(subtract_v(entries(state, RIGHT_SIDE, line), sum), rest);
    // Zero is taken as proof of an exact solution, so it must not come from rounding `rest`.
    set_residual(
        state, line,
        choose_v(part_is_zero_v(magnitude_v(left)), scale_v(rest, constant_v(ROUNDOFF / 2)), left));
  } else {
    set_entries(state, CORRECTION, line, sum);
  }
}

#if ROW_STEP > 1

// A CPU's vectors follow the direction in which the matrix lies in memory.
#define STRIP 64

INLINE void run_across_lines(Pass pass, State state, Grid m, int top, int end) {
  Totals strip[STRIP];
  const int count = divide_up(end - top, WIDTH);
  for (int s = 0; s < count; ++s) strip[s] = no_totals();
  const int run = pass == SYMMETRY ? WIDTH : 8;
  for (int first = 0; first < m.cols; first += run) {
    for (int s = 0; s < count; ++s) {
      const int line = top + s * WIDTH;
      Totals totals = strip[s];
      if (pass == SYMMETRY) {
        element_v tile[WIDTH], images[WIDTH];
        read_tile(m, line, first, tile);
        read_tile(transposed(m), line, first, images);
        SHORT_LOOP for (int j = 0; j < WIDTH; ++j)
            add_value(pass, &totals, state, tile[j], images[j], line, first + j, false);
      } else {
        for (int place = first; place < min(first + run, m.cols); ++place) {
          add_entry(pass, &totals, state, m, line, place, false);
        }
      }
      FOR_TOTALS(t, pass) strip[s].of[t] = totals.of[t];
    }
  }
  for (int s = 0; s < count; ++s) finish_lines(pass, strip[s], state, top + s * WIDTH);
}

INLINE void run_along_lines(Pass pass, State state, Grid m, int top) {
  element_v tiles[TOTALS][WIDTH];
  NO_UNROLL for (int i = 0; i < WIDTH; ++i) {
    Totals totals = no_totals();
    for (int place = 0; place < (top + i < m.rows ? m.cols : 0); place += WIDTH) {
      add_entry(pass, &totals, state, m, top + i, place, true);
    }
    FOR_TOTALS(t, pass) tiles[t][i] = from_part_v(totals.of[t]);
  }
  FOR_TOTALS(t, pass) transpose_tile(tiles[t]);
  Totals totals = no_totals(), piece = no_totals();
  NO_UNROLL for (int i = 0; i < WIDTH; ++i) {
    FOR_TOTALS(t, pass) piece.of[t] = real_part_v(tiles[t][i]);
    add_totals(pass, &totals, piece);
  }
  finish_lines(pass, totals, state, top);
}

INLINE void run_pass(const System* system, Pass pass, bool wanted) {
  Grid m = lines_of(system, pass);
  if (pass == SYMMETRY && m.col_step == 1) m = flipped(m);
  const Team team = system->team;
  // The mirror images of a tall strip would come from too many places.
  const int height =
      min(pass == SYMMETRY ? 8 : STRIP, divide_up(m.rows, team.size * WIDTH)) * WIDTH;
  for (int top = team.rank * height; wanted && top < m.rows; top += team.size * height) {
    const int end = min(top + height, m.rows);
    if (pass == SYMMETRY || (pass != INVERSE_SUMS && m.row_step == 1) || m.col_step != 1) {
      run_across_lines(pass, system->state, m, top, end);
    } else {
      for (int line = top; line < end; line += WIDTH) run_along_lines(pass, system->state, m, line);
    }
  }
}

#elif HELD && TEAM > 1

// The inverse takes A's place in local memory, so residuals read A from its buffer.
INLINE void run_pass(const System* system, Pass pass, bool wanted) {
  if (!wanted) return;
  const int line = system->team.rank, count = line < order_of(system) ? order_of(system) : 0;
  const Matrix a = system->input;
  const __global stored* address = address_of(a, line, 0);
  Totals totals = no_totals();
  HELD_LOOP for (int place = 0; place < HELD; ++place, address += a.col_step * PARTS) {
    if (pass != ROUGH_RESIDUAL && pass != EXACT_RESIDUAL) {
      add_entry(pass, &totals, system->state, lines_of(system, pass), line, place, false);
      continue;
    }
    element_v x = zero_v(), rest = zero_v();
    if (place < count) x = conjugate_if_v(a.conjugate, load_v(address));
#if EMULATED
    if (place < count && pass == EXACT_RESIDUAL) rest = rounded_away_v(a, line, place, 0, 1);
#endif
    add_value(pass, &totals, system->state, x, rest, line, place, false);
  }
  finish_lines(pass, totals, system->state, line);
}

#elif CREW == 1

INLINE void run_pass(const System* system, Pass pass, bool wanted) {
  if (!wanted) return;
  ROW_LOOP for (int line = TEAM == 1 ? 0 : system->team.rank; line < order_of(system);
                line += TEAM) {
    Totals totals = no_totals();
    // PoCL 3.1 puts barriers in a loop whose turns are the same for all who enter it.
    const int end = min(order_of(system), TEAM == 1 ? INT_MAX : INT_MAX - line);
    for (int place = 0; place < end; ++place) {
      add_entry(pass, &totals, system->state, lines_of(system, pass), line, place, false);
    }
    finish_lines(pass, totals, system->state, line);
  }
}

#else

// Neighbouring work-items read neighbouring entries, whichever way the matrix lies.
#define LINES (TEAM / CREW)
#define CREW_EXCHANGE_SIZE ((DEFINITE ? 4 : 2 + PARTS) * (TEAM + LINES))

INLINE void run_pass(const System* system, Pass pass, bool wanted) {
  const Grid m = lines_of(system, pass);
  const uint index = (uint)system->team.rank % TEAM;
  const bool along = abs(m.col_step) == 1;
  const int own = along ? index / CREW : index % LINES,
            member = along ? index % CREW : index / LINES;
  __local part_v* pieces = system->team.exchange;
  int top = system->team.rank / TEAM * LINES;
  do {
    Totals totals = no_totals();
    const int end = wanted && top + own < m.rows ? m.cols : 0;
    for (int place = member; place < end; place += CREW) {
      add_entry(pass, &totals, system->state, m, top + own, place, false);
    }
    FOR_TOTALS(t, pass) pieces[(t * LINES + own) * (CREW + 1) + member] = totals.of[t];
    synchronise();
    if (wanted && index < LINES && top + index < m.rows) {
      Totals piece = totals = no_totals();
      SHORT_LOOP for (int i = 0; i < CREW; ++i) {
        FOR_TOTALS(t, pass) piece.of[t] = pieces[(t * LINES + index) * (CREW + 1) + i];
        add_totals(pass, &totals, piece);
      }
      finish_lines(pass, totals, system->state, top + index);
    }
    synchronise();
    top += system->team.size / CREW;
  } while (STATE_IS_GLOBAL && top < m.rows);  // a small matrix has at most LINES rows
}

#endif

#if CREW > 1
#define LOCAL_EXCHANGE (CREW_EXCHANGE_SIZE > EXCHANGE_SIZE ? CREW_EXCHANGE_SIZE : EXCHANGE_SIZE)
#else
#define LOCAL_EXCHANGE EXCHANGE_SIZE
#endif
