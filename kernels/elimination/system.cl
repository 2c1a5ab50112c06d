// A linear system as its team sees it. The including file defines what state.cl and team.cl ask
// for, and:
//
//   HELD  if A and the work matrix are held beside the state, their side with its padding of
//         zeros; 0 if they are read from their buffers
#pragma once

#include "common/gather.cl"
#include "common/prefetch.cl"
#include "elimination/team.cl"

#if HELD

typedef struct {
  STATE element_v* origin;
  int row_step, col_step;
} Grid;

INLINE Grid flipped(Grid m) { return (Grid){m.origin, m.col_step, m.row_step}; }
INLINE STATE element_v* place_in(Grid m, int row, int col) {
  return m.origin + row * m.row_step + col * m.col_step;
}
INLINE element_v cells(Grid m, int row, int col) { return *place_in(m, row, col); }
INLINE void set_cells(Grid m, int row, int col, element_v x) { *place_in(m, row, col) = x; }

#else

typedef Matrix Grid;
#define flipped transposed
INLINE void set_cells(Grid m, int row, int col, element_v x) {
  store_v(address_of(m, row, col), x);
}

STAGE element_v cells_at_edge(Matrix m, int row, int col) { return read_v(m, row, col); }

// The ROW_STEP rows from `row` on. Those past the edge are zero.
INLINE element_v cells(Grid m, int row, int col) {
  if (ROW_STEP == 1) return broadcast(read(m, row, col));
  if (is_whole(m, row, WIDTH)) return read_whole_v(m, row, col);
  // A vector may run on into the next column, as long as there is one.
  if (m.row_step != 1 || (m.cols - 1 - col) * m.col_step < WIDTH) return cells_at_edge(m, row, col);
  return choose_v(lane_indices() + row < m.rows, read_whole_v(m, row, col), zero_v());
}

#endif

// Matrices that lie side by side in the lanes: B or X, or the inverses of a batch.
typedef struct {
  Matrix first;
  long lane_step;
} Lanes;

struct Refinement;

typedef struct {
  Team team;
  State state;
  int n;
  Grid a, work;  // A has its columns in the order of elimination
  Lanes b, x;
  int matrices;  // in the lanes

  bool definite;
  Matrix input;             // A in its buffer, where a GPU holds only one matrix
  Prefetch* ahead;          // in the lanes: two ranges to fetch while eliminating
  int few_columns;          // with factors: B's columns, if they are sooner solved one by one
  STATE real* projections;  // only with factors: see substitute.cl
  __local struct Refinement* agreed;  // with SPARES_REGISTERS
} System;

// The same system, though no compiler can know that. It therefore works out a pass's addresses in
// that pass, and does not keep those of all passes in registers.
INLINE System afresh(const System* system) {
  System same = *system;
#if SPARES_REGISTERS
  const int zero = opaque_zero(system->team);
  same.team.rank += zero;
  same.team.exchange += zero;
  same.state.sizes += zero;
  same.state.elements += zero;
  same.state.steps += zero;
  same.work.origin += zero;
  same.a.origin += zero;
#endif
  return same;
}

// A batch's rows in the lanes: an odd step spreads a column over the cache, with two to spare.
#define LANES_PITCH(n) (((n) + 2) | 1)

INLINE int order_of(const System* system) { return SIDE ? SIDE : system->n; }

// Each step of an elimination in the lanes fetches a share.
INLINE void look_ahead(const System* system) {
  UNROLL for (int i = 0; i < (MATRIX_LANES > 1 ? 2 : 0); ++i) prefetch_share(&system->ahead[i]);
}

// Any rows that pad a vector are included. Where a GPU holds the matrix, each member has one row.
#if HELD && TEAM > 1
#define FOR_OWN_ROWS(system, row) for (int row = (system)->team.rank, turn = 0; turn < 1; ++turn)
#else
#define FOR_OWN_ROWS(system, row)                                                 \
  ROW_LOOP for (int row = LANES_HOLD == MATRICES_OF_A_BATCH ? 0                   \
                          : (system)->team.rank < VOTERS    ? (system)->team.rank \
                                                            : order_of(system);      \
                row < order_of(system); row += VOTERS * ROW_STEP)
#endif

INLINE mask_v row_indices(int row) { return ROW_STEP > 1 ? lane_indices() + row : (mask_v)row; }
INLINE mask_v is_inside(const System* system, int row) {
  return row_indices(row) < order_of(system);
}

INLINE element_v diagonal_cells(const System* system, int row) {
#if HELD
  return cells(system->a, row, row);
#else
  const Matrix a = system->a;
  const Matrix diagonal = {a.origin, a.row_step + a.col_step, 0, a.rows, 1, a.conjugate};
  return read_v(diagonal, row, 0);
#endif
}

// Saying that a work matrix's columns are contiguous lets the compiler drop the other paths.
INLINE Matrix contiguous(Matrix m) {
  m.row_step = 1;
  m.conjugate = false;
  return m;
}

INLINE Matrix conjugated(Matrix m) {
  m.conjugate = !m.conjugate;
  return m;
}

INLINE Matrix with_rows_reversed(Matrix m) {
  m.origin = address_of(m, m.rows - 1, 0);
  m.row_step = -m.row_step;
  return m;
}

// With A's columns reversed, the rows of its inverse or of a solution are reversed too.
INLINE Matrix rows_in_order(Matrix m, Attempt attempt) {
  return attempt == attempt_reversed ? with_rows_reversed(m) : m;
}
INLINE Matrix columns_in_order(Matrix m, Attempt attempt) {
  return transposed(rows_in_order(transposed(m), attempt));
}

#define OPEN_LANES(name, item) \
  ((Lanes){OPEN(name, item),   \
           LANES_HOLD == COLUMNS_OF_B ? name##_shape.col_step : name##_shape.batch_step})

// The lanes that hold a row of this column of B or X, and the step between them in memory.
INLINE int lanes_in_use(const System* system, int row, int col) {
  return LANES_HOLD == ROWS_OF_A_MATRIX ? order_of(system) - row
         : LANES_HOLD == COLUMNS_OF_B   ? system->x.first.cols - col
                                        : system->matrices;
}
INLINE long lane_step(Lanes m) {
  return LANES_HOLD == ROWS_OF_A_MATRIX ? m.first.row_step : m.lane_step;
}

// The other lanes are zero.
INLINE element_v read_lanes(const System* system, Lanes m, int row, int col) {
  const int count = lanes_in_use(system, row, col);
  if (count <= 0) return zero_v();
  const element_v x = load_apart_v(address_of(m.first, row, col), lane_step(m), count);
  return choose_v(lane_indices() < count, conjugate_if_v(m.first.conjugate, x), zero_v());
}

INLINE void write_lanes(const System* system, Lanes m, int row, int col, mask_v wanted,
                        element_v value) {
  const Planes_v x = {value};
  const Indices writes = {wanted & (lane_indices() < lanes_in_use(system, row, col))};
  if (WIDTH > 1 && lane_step(m) == 1 && !any_lane(!writes.whole)) {
    store_v(address_of(m.first, row, col), value);
    return;
  }
  SHORT_LOOP for (int lane = 0; lane < WIDTH; ++lane) {
    if (!writes.lane[lane]) continue;
    store(address_of(m.first, row, col) + lane * lane_step(m) * PARTS, get_lane(&x, lane));
  }
}

#if EMULATED
// What loading `count` elements that lie `step` apart rounds away.
INLINE element_v rounded_away_v(Matrix m, int row, int col, long step, int count) {
  Planes_v lanes = {zero_v()};
  NO_UNROLL for (int lane = 0; lane < min(count, WIDTH); ++lane) {
    set_lane(&lanes, WIDTH == 1 ? 0 : lane,
             rounded_away(address_of(m, row, col) + lane * step * PARTS));
  }
  return conjugate_if_v(m.conjugate, lanes.whole);
}

INLINE element_v rest_of_cells(Matrix m, int row, int col) {
  if (ROW_STEP > 1) return rounded_away_v(m, row, col, m.row_step, m.rows - row);
  return broadcast(conjugate_if(m.conjugate, rounded_away(address_of(m, row, col))));
}
#endif
