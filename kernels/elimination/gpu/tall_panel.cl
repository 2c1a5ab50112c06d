// As panel.cl, for a panel that is too tall for a work-group's registers. It stays in global
// memory, and each work-item owns every GROUP-th row.
//
// The -D options are those of common/element.cl.

#define LANES_HOLD ROWS_OF_A_MATRIX
#define STATE __global
#define STATE_IS_GLOBAL 1
#include "common/matrix.cl"
#include "elimination/gpu/pivot_key.cl"
#include "elimination/state.cl"

#define KEYS 8

KERNEL factor_tall_panel(FACTOR_PANEL_PARAMETERS) {
  __local uint4 keys[KEYS / 4];
  const Matrix panel = OPEN(panel, group_index());
  const State state = open_state(STATE_MEMORY(group_index()), layout);
  const int rank = index_in_group();
  const uint mask = UINT_MAX >> clz((uint)panel.rows);
  int k = 0;
  do {
    for (int i = rank; i < KEYS; i += GROUP) ((__local uint*)keys)[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint key = 0;
    for (int row = k + rank; row < place.candidates; row += GROUP) {
      key = max(key, pivot_key(read(panel, row, k), row, mask));
    }
    atomic_max((__local uint*)keys + rank % KEYS, key);
    barrier(CLK_LOCAL_MEM_FENCE);

    const int pivot_row = place_in_key(largest_key(keys, KEYS), mask);
    const element pivot = read(panel, pivot_row, k), inverse = reciprocal(pivot);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int col = rank; col < panel.cols; col += GROUP) {
      const element upper = read(panel, k, col), lower = read(panel, pivot_row, col);
      write(panel, pivot_row, col, upper);
      write(panel, k, col, col == k ? inverse : lower);
    }
    if (rank == 0) {
      record_pivot(state, place.first + k, place.first + pivot_row, pivot);
      record_swap(state, place.first + k, place.first + pivot_row);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    for (int row = k + 1 + rank; row < panel.rows; row += GROUP) {
      const element multiplier = multiply(read(panel, row, k), inverse);
      write(panel, row, k, multiplier);
      for (int col = k + 1; col < panel.cols; ++col) {
        write(panel, row, col,
              multiply_add(negate(multiplier), read(panel, k, col), read(panel, row, col)));
      }
    }
  } while (++k < panel.cols);
}
