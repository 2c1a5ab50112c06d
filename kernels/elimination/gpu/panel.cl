// Factors a panel of each matrix as L·U, in the registers of one work-group. The diagonal takes the
// reciprocals of the pivots. Rows after the candidates end up as their own entries times U⁻¹.
//
// The -D options are those of registers.cl and common/element.cl.

#define LANES_HOLD ROWS_OF_A_MATRIX
#define STATE __global
#define STATE_IS_GLOBAL 1
#define GAUSS_JORDAN 0
#define SHUFFLES 0
#include "common/matrix.cl"
#include "elimination/gpu/registers.cl"
#include "elimination/state.cl"

#define FOR_ELEMENTS(r, j, columns) \
  UNROLL for (int r = 0; r < ROWS; ++r) UNROLL for (int j = 0; j < (columns); ++j)
#define MOVED_AT_ONCE (SEGMENT / 4)

KERNEL factor_panel(FACTOR_PANEL_PARAMETERS) {
  __local Mailbox mailbox;
  Matrix panel = OPEN(panel, group_index());
  panel.row_step = 1;  // saying so saves registers
  const State state = open_state(STATE_MEMORY(group_index()), layout);
  Rows rows;
  start_rows(&rows, index_in_group(), &mailbox);
  const Matrix own = block(panel, rows.row, rows.segment * SEGMENT, panel.rows, SEGMENT);
  FOR_ELEMENTS(r, j, SEGMENT) {
    rows.value[r][j] =
        r * DOWN < own.rows && j < own.cols ? load(address_of(own, r * DOWN, j)) : zero();
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Each column is written as soon as it is done, with its rows still where they were.
  int k = 0;
  do {
    const Step step = eliminate_column(&rows, k, place.candidates, &mailbox);
    if (!owns_column(&rows, k)) continue;
    UNROLL for (int r = 0; r < ROWS; ++r) {
      const element entry = rows.place[r] < k    ? step.column[r]
                            : rows.place[r] == k ? step.inverse
                                                 : multiply(step.column[r], step.inverse);
      if (r * DOWN < own.rows) write(own, r * DOWN, (uint)k % SEGMENT, entry);
    }
    if (rows.row != 0) continue;
    record_pivot(state, place.first + k, place.first + step.place, step.pivot);
    swaps_of(state)[place.first + k] = place.first + step.place;
  } while (++k < panel.cols);

  // The few rows that changed places move, some columns at a time to spare the registers.
  __global int* origins = origins_of(state) + place.first;
  int origin[ROWS], left = 0;
#define MOVES(r) (rows.place[r] != rows.row + r * DOWN)
  UNROLL for (int r = 0; r < ROWS; ++r) origin[r] = MOVES(r) ? origins[rows.row + r * DOWN] : 0;
  do {
    FOR_ELEMENTS(r, j, MOVED_AT_ONCE) {
      const bool moves = MOVES(r) && left + j < own.cols;
      rows.value[r][j] = moves ? load(address_of(own, r * DOWN, left + j)) : zero();
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_ELEMENTS(r, j, MOVED_AT_ONCE) {
      if (MOVES(r) && left + j < own.cols)
        write(own, rows.place[r] - rows.row, left + j, rows.value[r][j]);
    }
    left += MOVED_AT_ONCE;
  } while (left < min(SEGMENT, panel.cols));
  UNROLL for (int r = 0; r < ROWS; ++r) {
    if (!MOVES(r) || rows.segment != 0) continue;
    origins[rows.place[r]] = origin[r];
    state.steps[origin[r]] = place.first + rows.place[r];
  }
}
