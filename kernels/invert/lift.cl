// Readies columns for the steps of a panel: swaps their rows, moves the pivot rows to `lifted`,
// and leaves zeros. gemm then adds G·lifted: see eliminate.cl.
//
// The steps are the `count` from `first`, and the columns those from `begin` to `end` outside the
// panel. A work-group owns `span` columns, and a work-item owns a step in each. Instead of
// swapping in order, it traces where its row comes from.
//
// The -D options are those of common/element.cl, and VECTORS of tile.cl.

#define LEDGER __global
#include "common/matrix.cl"
#include "invert/ledger.cl"
#include "invert/team.cl"

// The row whose contents the swaps bring to `row`.
INLINE int source_of(Ledger ledger, int row, int first, int count) {
  for (int step = first + count - 1; step >= first; --step) {
    const int pivot = ledger.pivots[step];
    row = row == step ? pivot : row == pivot ? step : row;
  }
  return row;
}

INLINE void move_stored(__global stored* to, const __global stored* from) {
  UNROLL for (int p = 0; p < PARTS; ++p) to[p] = from[p];
}

KERNEL lift_pivot_rows(OUTPUT(work), OUTPUT(lifted), SCRATCH(ledgers), long ledger_bytes, int first,
                       int count, int begin, int end, int span) {
  const int groups = divide_up(end - begin - count, span);
  const int item = group_index() / groups;
  const int left = begin + group_index() % groups * span, right = min(left + span, end - count);
  const Matrix work = OPEN(work, item), lifted = OPEN(lifted, item);
  const Ledger ledger = open_ledger(OPEN_SCRATCH(char, ledgers) + item * ledger_bytes, work.rows);

  // A narrow panel has fewer steps than the group has work-items, so the rest share the columns.
  const int crews = max(GROUP / count, 1), crew = index_in_group() / count;
  for (int k = index_in_group() % count; k < count && crew < crews; k += GROUP) {
    const int source = source_of(ledger, first + k, first, count);
    // A row below the pivot rows that gives its contents away is refilled from one of them.
    const int refill = source_of(ledger, source, first, count);
    for (int j = left + crew; j < right; j += crews) {
      const int col = j < first ? j : j + count;
      move_stored(address_of(lifted, k, col), address_of(work, source, col));
      if (source >= first + count) {
        move_stored(address_of(work, source, col), address_of(work, refill, col));
      }
    }
  }
  synchronise();
  for (int k = index_in_group() % count; k < count && crew < crews; k += GROUP) {
    for (int j = left + crew; j < right; j += crews) {
      write(work, first + k, j < first ? j : j + count, zero());
    }
  }
}
