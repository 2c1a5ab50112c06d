// One step of a CPU's blocked elimination: gives every other column the steps of the panel at
// `first`, whose G an earlier launch left in a tile. See eliminate.cl.
//
// A work-group is one work-item, which takes `width` columns at a time until none are left.
// Whoever takes the next panel's columns goes on to eliminate them, into the other tile, while
// the rest keep updating. `first` is -width for the launch that only eliminates the first panel.
//
// The -D options are those of tile.cl, gemm/register_tile.cl and common/element.cl.

#define LEDGER __global
#include "common/prefetch.cl"
#include "invert/eliminate.cl"
#include "invert/work.cl"

#define SLIVER_BYTES (TILE_ROWS * PARTS * (int)sizeof(stored))

// The columns that fill up the last register tile are zero.
INLINE void lift_columns(Matrix band, const __global int* pivots, int first, int count,
                         __global real* lifted) {
  for (int col = 0; col < band.cols; ++col, lifted += PACKED_COLUMN) {
    __global stored* column = address_of(band, 0, col);
    __global stored* upper = column + first * PARTS;
#pragma unroll 4
    for (long k = 0; k < count; ++k) {
      __global stored* lower = column + (long)pivots[k] * PARTS;
      set_packed(lifted + k, 0, load(lower));
      store(lower, load(upper + k * PARTS));
      store(upper + k * PARTS, zero());
    }
  }
  for (int col = band.cols; col % COLUMNS != 0; ++col, lifted += PACKED_COLUMN) {
    NO_UNROLL for (int k = 0; k < count; ++k) set_packed(lifted + k, 0, zero());
  }
}

INLINE void add_tile(Matrix columns, int row, element_v sums[COLUMNS][VECTORS]) {
  if (row + TILE_ROWS <= columns.rows && columns.cols == COLUMNS) {
    FOR_TILE(i, j) {
      __global stored* target = address_of(columns, row + i * WIDTH, j);
      store_v(target, add_v(load_v(target), sums[j][i]));
    }
    return;
  }
  element_v edge[COLUMNS * VECTORS];  // apart from `sums`, which can then stay in registers
  FOR_TILE(i, j) edge[j * VECTORS + i] = sums[j][i];
  NO_UNROLL for (int e = 0; e < columns.cols * VECTORS; ++e) {
    const int i = row + e % VECTORS * WIDTH, j = e / VECTORS;
    write_v(columns, i, j, add_v(read_v(columns, i, j), edge[e]));
  }
}

// A band's lifted rows stay in the first-level cache while G streams past them once.
STAGE void update_columns(Matrix work, int begin, int end, Tile panel, Ledger ledger, int first,
                          int count, __global real* lifted) {
  work.cols = end;
  for (int left = begin; left < end; left += BAND) {
    const int width = min(BAND, end - left);
    lift_columns(block(work, 0, left, work.rows, width), ledger.pivots + first, first, count,
                 lifted);
    for (int row = first_sliver(panel) * TILE_ROWS; row < work.rows; row += TILE_ROWS) {
      for (int j = 0; j < width; j += COLUMNS) {
        const Matrix columns = block(work, 0, left + j, work.rows, COLUMNS);
        // The next band's swaps would otherwise wait for memory at every pivot.
        UNROLL for (int i = 0; i < COLUMNS; ++i) {
          prefetch_bytes(address_of(columns, row + 2 * TILE_ROWS, i), SLIVER_BYTES);
          prefetch_bytes(address_of(columns, row, i + BAND), SLIVER_BYTES);
        }
        element_v sums[COLUMNS][VECTORS];
        FOR_TILE(i, j) sums[j][i] = zero_v();
        accumulate_tile(sums, cells(panel, row, 0), lifted + j * PACKED_COLUMN, count);
        add_tile(columns, row, sums);
      }
    }
  }
}

KERNEL invert_cpu_step(OUTPUT(work), OUTPUT(upper), SCRATCH(ledger), SCRATCH(tiles),
                       long tile_bytes, SCRATCH(workspace), SCRATCH(tickets), int first,
                       int width) {
  const Matrix work = as_work(OPEN(work, 0));
  const int n = work.rows, panels = divide_up(n, width), next = first / width + 1;
  const Ledger ledger = open_ledger(OPEN_SCRATCH(char, ledger), n);
  Tile panel = open_tile(OPEN_SCRATCH(char, tiles) + next % 2 * tile_bytes, n, width);
  Tile next_panel = open_tile(OPEN_SCRATCH(char, tiles) + (1 - next % 2) * tile_bytes, n, width);
  panel.first_row = first;
  next_panel.first_row = first + width;
  next_panel.upper = OPEN(upper, 0);
  __global real* lifted = OPEN_SCRATCH(real, workspace) + group_index() * BAND * PACKED_COLUMN;
  volatile __global int* tickets = OPEN_SCRATCH(int, tickets);  // a counter for each launch
  for (int launch = 0; first < 0 && launch <= panels; ++launch) tickets[launch] = 0;

  // A solve leaves the earlier panels alone, and has right-hand sides after the last.
  const int others = FORWARD ? panels - next + divide_up(work.cols - n, width) : panels - 1;
  for (int ticket; (ticket = atomic_inc(&tickets[next])) < (first < 0 ? 1 : others);) {
    const int index = FORWARD ? next + ticket : (next + ticket) % panels;
    const int col = index < panels ? index * width : n + (index - panels) * width;
    const int count = min(width, (index < panels ? n : work.cols) - col);
    if (first >= 0) {
      update_columns(work, col, col + count, panel, ledger, first, min(width, n - first), lifted);
    }
    if (ticket == 0 && next < panels)
      eliminate_panel((Team){0, 1}, next_panel, ledger, work, col, count, 0);
  }
}
