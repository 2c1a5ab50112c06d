// One step of a CPU's blocked elimination: gives every other column the steps of the panel at
// `first`, whose G an earlier launch left in a tile. See eliminate.cl.
//
// A work-group is one work-item, which takes `width` columns at a time until none are left.
// Whoever takes the next panel's columns goes on to eliminate them, into the other tile, while
// the rest keep updating. `first` is -width for the launch that only eliminates the first panel.
//
//   SLIVERS  the slivers of G used at a time; they should stay in the second-level cache
//
// The other -D options are those of tile.cl, gemm/register_tile.cl and common/element.cl.

#define LEDGER __global
#include "invert/eliminate.cl"

INLINE void lift_columns(Matrix columns, Ledger ledger, int first, int count,
                         __global real* lifted) {
  for (int col = 0; col < divide_up(columns.cols, COLUMNS) * COLUMNS; ++col) {
    for (int k = 0; k < count; ++k) {
      element value = zero();
      if (col < columns.cols) {
        const int step = first + k, pivot = ledger.pivots[step];
        value = read(columns, pivot, col);
        write(columns, pivot, col, read(columns, step, col));
        write(columns, step, col, zero());
      }
      set_packed(lifted, k, col, value);
    }
  }
}

INLINE void add_tile(Matrix columns, int row, int col, element_v sums[COLUMNS][VECTORS]) {
  if (row + TILE_ROWS <= columns.rows && col + COLUMNS <= columns.cols) {
    FOR_TILE(i, j) {
      __global stored* target = address_of(columns, row + i * WIDTH, col + j);
      store_v(target, add_v(load_v(target), sums[j][i]));
    }
    return;
  }
  element_v edge[COLUMNS * VECTORS];  // apart from `sums`, which can then stay in registers
  FOR_TILE(i, j) edge[j * VECTORS + i] = sums[j][i];
  NO_UNROLL for (int e = 0; e < min(COLUMNS, columns.cols - col) * VECTORS; ++e) {
    const int i = row + e % VECTORS * WIDTH, j = col + e / VECTORS;
    write_v(columns, i, j, add_v(read_v(columns, i, j), edge[e]));
  }
}

INLINE void update_columns(Matrix columns, Tile panel, Ledger ledger, int first, int count,
                           __global real* lifted) {
  lift_columns(columns, ledger, first, count, lifted);
  for (int top = 0; top < columns.rows; top += SLIVERS * TILE_ROWS) {
    const int bottom = min(top + SLIVERS * TILE_ROWS, columns.rows);
    for (int col = 0; col < columns.cols; col += COLUMNS) {
      for (int row = top; row < bottom; row += TILE_ROWS) {
        element_v sums[COLUMNS][VECTORS];
        FOR_TILE(i, j) sums[j][i] = zero_v();
        accumulate_tile(sums, cells(panel, row, 0), lifted + col * PACKED_COLUMN, count);
        add_tile(columns, row, col, sums);
      }
    }
  }
}

KERNEL invert_cpu_step(OUTPUT(work), SCRATCH(ledger), SCRATCH(tiles), long tile_bytes,
                       SCRATCH(workspace), int first, int width) {
  Matrix work = OPEN(work, 0);
  work.row_step = 1;  // as the host promises; saying so removes the strided paths
  work.conjugate = false;
  const int n = work.rows, turn = (first + width) / width % 2;
  const Ledger ledger = open_ledger(OPEN_SCRATCH(char, ledger), n);
  __global char* tiles = OPEN_SCRATCH(char, tiles);
  const Tile panel = open_tile(tiles + turn * tile_bytes, n, width);
  const Tile next_panel = open_tile(tiles + (1 - turn) * tile_bytes, n, width);
  __global real* lifted = OPEN_SCRATCH(real, workspace) + group_index() * width * PACKED_COLUMN;

  // The launches take turns with two counters, each clearing the one that the next will use.
  volatile __global int* tickets = ledger.progress->tickets;
  if (group_index() == 0) tickets[1 - turn] = 0;
  const int blocks = divide_up(n, width), next = first / width + 1;
  for (int ticket; (ticket = atomic_inc(&tickets[turn])) < (first < 0 ? 1 : blocks - 1);) {
    const int col = (next + ticket) % blocks * width;
    if (first >= 0) {
      update_columns(block(work, 0, col, n, width), panel, ledger, first, min(width, n - first),
                     lifted);
    }
    if (ticket == 0 && next < blocks) {
      eliminate_panel((Team){0, 1}, next_panel, ledger, work, col, min(width, n - col), 0);
    }
  }
}
