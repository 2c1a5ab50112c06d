// Eliminates `count` columns of each matrix from `first` on, and leaves G in their place: see
// eliminate.cl. A work-group owns a matrix's panel.
//
// The -D options are those of tile.cl and common/element.cl.

#define LEDGER __global
#include "invert/eliminate.cl"

KERNEL invert_panel(OUTPUT(work), OUTPUT(upper), SCRATCH(ledgers), long ledger_bytes,
#if LOCAL_TILE
                    __local element_v* shared,
#else
                    SCRATCH(tiles),
#endif
                    long tile_bytes, int first_row, int first, int count) {
  __local Candidate ballot[GROUP];
  const int item = group_index(), n = work_shape.rows;
#if LOCAL_TILE
  Tile tile = open_tile((TILE char*)shared, n, count);
#else
  Tile tile = open_tile(OPEN_SCRATCH(char, tiles) + item * tile_bytes, n, count);
#endif
  tile.first_row = first_row;
  tile.upper = OPEN(upper, item);
  const Ledger ledger = open_ledger(OPEN_SCRATCH(char, ledgers) + item * ledger_bytes, n);
  const Team team = {index_in_group(), GROUP};
  eliminate_panel(team, tile, ledger, OPEN(work, item), first, count, ballot);
}
