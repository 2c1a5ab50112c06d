// Inverts matrices that fit a work-group's registers, or solves with them, in one launch. A team
// owns a matrix, and a work-group's teams take consecutive ones.
//
//   HELD  DOWN if A and then its inverse are held in local memory, and 0 if they lie in global
//   memory
//
// The matrix has at most DOWN rows. The other -D options are those of registers.cl, team.cl,
// numbers.cl, results.cl and common/element.cl.

#define LANES_HOLD ROWS_OF_A_MATRIX
#define STATE __local
#define STATE_IS_GLOBAL 0
#define TEAM (DOWN * ACROSS)
#define TEAMS (GROUP / TEAM)
#define CREW (TEAMS == 1 ? ACROSS : 1)
#define ROWS 1
#define GAUSS_JORDAN 1
#define HAS_EDGES 0
#include "elimination/cholesky.cl"
#include "elimination/equilibrate.cl"
#include "elimination/gpu/registers.cl"
#include "elimination/inverse.cl"
#include "elimination/results.cl"
// NVIDIA's compiler spills longer rows.
#define ROWS_IN_REGISTERS (HELD > 0 && HELD * PRECISION <= 512 && !COMPLEX && !EMULATED)
#if ROWS_IN_REGISTERS
#include "elimination/gpu/cholesky_rows.cl"
#endif

// Neighbouring members take neighbouring elements of a buffer, whichever way its matrix lies.
INLINE bool lies_by_rows(Matrix m) { return abs(m.col_step) == 1; }

#if HELD
#define FOR_OWN_LINES(system, line) HELD_LOOP for (int line = 0; line < HELD; ++line)
#else
#define FOR_OWN_LINES(system, line) \
  NO_UNROLL for (int line = (uint)(system)->team.rank / DOWN; line < (system)->n; line += ACROSS)
#endif

INLINE void hold_input(const System* system) {
#if HELD
  const Matrix a = system->input;
  const Matrix from = lies_by_rows(a) ? transposed(a) : a;
  const Grid to = lies_by_rows(a) ? flipped(system->a) : system->a;
  const int own = system->team.rank, lines = own < system->n ? system->n : 0;
  const __global stored* address = address_of(from, own, 0);
  FOR_OWN_LINES(system, line) {
    *place_in(to, own, line) =
        line < lines ? conjugate_if_v(a.conjugate, load_v(address)) : zero_v();
    address += from.col_step * PARTS;
  }
#endif
  synchronise();
}

// The work matrix becomes the inverse of the scaled matrix, with its columns in pivot order.
INLINE void invert(const System* system, __local Mailbox* mailbox) {
  const int n = system->n;
  Rows rows;
  start_rows(&rows, system->team.rank, mailbox);
  const int left = rows.segment * SEGMENT;
  UNROLL for (int j = 0; j < SEGMENT; ++j) {
    rows.value[0][j] = HELD > 0 || max(rows.row, left + j) < n
                           ? in_lane(scaled_cells(system, rows.row, left + j), 0)
                           : zero();
  }
  synchronise();

  element pivot = one();
  int pivot_place = rows.row, k = 0;
  do {
    __local Mailbox* own = mailbox + (SPARES_REGISTERS && TEAMS > 1 ? zero_in_turn(k) : 0);
    const Step step = eliminate_column(&rows, k, n, own);
    if (rows.place[0] == k) pivot = step.pivot, pivot_place = step.place;
  } while (++k < n);

  const int place = rows.place[0];
  if (left == 0) {
    system->state.steps[rows.row] = place;
    record_pivot(system->state, place, pivot_place, pivot);
  }
  const element inverse = reciprocal(pivot);
  UNROLL for (int j = 0; j < SEGMENT; ++j) {
    const int col = left + (uint)(j + n) % SEGMENT;
    const element x = multiply(rows.value[0][j], inverse);
#if HELD
    *place_in(system->work, place, col) = broadcast(x);
#else
    if (max(place, col) < n) write(system->work, place, col, x);
#endif
  }
  synchronise();
}

INLINE void invert_definite(const System* system) {
  const int own = (uint)system->team.rank % DOWN;
  if (system->team.rank < DOWN) system->state.steps[own] = own;
#if ROWS_IN_REGISTERS
  real row[HELD];
  FOR_HELD(j) row[j] = scaled_cells(system, own, j);
  invert_by_rows(system, row);
#else
  const int padded = HELD ? HELD : divide_up(system->n, TILE) * TILE;
  NO_UNROLL for (int line = (uint)system->team.rank / DOWN; own < padded && line <= own;
                 line += ACROSS) {
    const element_v x = own < system->n ? scaled_cells(system, own, line) : zero_v();
    set_cells(system->work, own, line, x);
    if (HELD == 0 && own >= system->n) set_cells(system->work, line, own, x);
  }
  synchronise();
  invert_in_tiles(system, system->work);
#endif
}

// X = C·X̂·R
INLINE void write_inverse(const System* system) {
  const State state = system->state;
  const int own = (uint)system->team.rank % DOWN;
  if (own >= system->n) return;
  const bool by_rows = lies_by_rows(system->x.first);
  const Matrix x = by_rows ? transposed(system->x.first) : system->x.first;
  const part_v own_scale = sizes(state, by_rows ? ROW_SCALE : COLUMN_SCALE, own);
  const int own_step = state.steps[own];
  FOR_OWN_LINES(system, line) {
    if (line >= system->n) continue;
    const element_v value =
        by_rows ? cells(system->work, line, own_step) : cells(system->work, own, state.steps[line]);
    write_v(x, own, line,
            rescale(value, own_scale, size_at(state, by_rows ? COLUMN_SCALE : ROW_SCALE, line)));
  }
}

// The teams' vectors lie side by side, which spreads them over the banks.
#define PITCH (TEAMS * DOWN)

// Where a work-item stands. Each stage finds that anew, and so keeps only its own addresses.
typedef struct {
  uint rank, team, item;
} Seat;

INLINE Seat seat_of_work_item(int zero) {
  const uint index = index_in_group() + zero, team = TEAMS == 1 ? 0 : index / TEAM;
  return (Seat){index % TEAM, team, (group_index() + zero) * TEAMS + team};
}

// A team past the end of the batch only keeps the others company.
#define ITEM_OF(seat) min(seat.item, (uint)a_shape.batch - 1)

#define OPEN_INPUT(seat) columns_in_order(OPEN(a, ITEM_OF(seat)), attempt)
#if HELD
#define OPEN_WORK(seat) ((Grid){grids + seat.team * DOWN * (HELD + 1), HELD + 1, 1})
#define OPEN_A OPEN_WORK
#else
#define OPEN_WORK(seat) contiguous(block(OPEN(work, seat.item), 0, 0, n, n))
#define OPEN_A OPEN_INPUT
#endif

#define OPEN_SYSTEM(seat)                                                                     \
  ((System){                                                                                  \
      .team = {seat.rank, TEAM, shared[seat.team].exchange, &vote, &nought},                  \
      .state = {(__local real*)size_vectors + seat.team * DOWN,                               \
                (__local real*)elements + seat.team * DOWN, steps + seat.team * DOWN, PITCH}, \
      .n = n,                                                                                 \
      .a = OPEN_A(seat),                                                                      \
      .work = OPEN_WORK(seat),                                                                \
      .b = OPEN_LANES(b, ITEM_OF(seat)),                                                      \
      .x = {rows_in_order(OPEN(x, ITEM_OF(seat)), attempt)},                                  \
      .matrices = 1,                                                                          \
      .definite = DEFINITE,                                                                   \
      .input = OPEN_INPUT(seat),                                                              \
      .agreed = agreed + seat.team})
#define START_STAGE() \
  seat = seat_of_work_item(zero + opaque_zero(group)), system = OPEN_SYSTEM(seat)

KERNEL eliminate_in_registers(ELIMINATION_PARAMETERS) {
  __local real4 size_vectors[(SIZE_VECTORS - !COMPLEX) * PART_PLANES * PITCH / 4];
  __local real4 elements[(WORK_VECTORS - !EMULATED) * PLANES * PITCH / 4];
  __local int steps[PITCH], vote, nought;
  __local Refinement agreed[SPARES_REGISTERS ? TEAMS : 1];
  __local union {
    part_v exchange[LOCAL_EXCHANGE];
    Mailbox mailbox;
  } shared[TEAMS];
#if HELD
  __local element_v grids[PITCH * (HELD + 1)];
#endif
  const Team group = {(uint)index_in_group() % TEAM, TEAM, 0, &vote, &nought};
  clear_opaque_zero(group);

  bool wanted = seat_of_work_item(0).item < a_shape.batch;
  Attempt attempt = job.first_attempt;
  do {
    const int zero = zero_in_turn(attempt), n = a_shape.rows + zero;
    if (HELD) a_shape.col_step += zero, x_shape.col_step += zero;
    Seat seat = seat_of_work_item(zero);
    System system = OPEN_SYSTEM(seat);
    hold_input(&system);
    equilibrate(&system);

    START_STAGE();
#if DEFINITE
    invert_definite(&system);
#else
    invert(&system, &shared[seat.team].mailbox);
#endif

    START_STAGE();
    Assessment assessment;
    probe_and_assess(&system, job.goal, attempt, wanted, &assessment);
    const bool again = wanted && wants_another_attempt(assessment, job, attempt);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // X may be where A was

    START_STAGE();
    if (wanted && !again) {
      const Results results = OPEN_RESULTS(ITEM_OF(seat));
      write_results(&system, &results, &assessment, attempt, true);
      if (assessment.failure != no_failure) {
        fill_with_nan(&system, 0, 1, !job.keeps_input);
      } else if (job.goal == goal_inverse) {
        write_inverse(&system);
      }
    }
    wanted = again;
    ++attempt;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  } while (any_team(group, wanted));
}
