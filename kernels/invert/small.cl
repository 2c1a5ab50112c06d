// Inverts whole matrices in one launch. A team of `team_size` work-items owns a matrix, and holds
// it in a tile until its verdict is known. A work-group's teams take consecutive matrices.
//
// The -D options are those of tile.cl, stages.cl, verdict.cl and common/element.cl.

#if LOCAL_TILE
#define LEDGER __local
#else
#define LEDGER __global
#endif
#include "invert/eliminate.cl"

typedef Tile Work;
INLINE element_v work_v(Work work, int row, int col) { return *cells(work, row, col); }
INLINE void set_work_v(Work work, int row, int col, element_v x) { *cells(work, row, col) = x; }
#include "invert/stages.cl"

INLINE void clear_padding(Tile tile, int n) {
  const int loaded_rows = divide_up(n, WIDTH) * WIDTH;
  for (int col = loaded_rows < tile.slivers * SLIVER_ROWS ? 0 : n; col < tile.cols; ++col) {
    for (int row = col < n ? loaded_rows : 0; row < tile.slivers * SLIVER_ROWS; row += WIDTH) {
      *cells(tile, row, col) = zero_v();
    }
  }
}

// The pivots have served, so their place takes the column of the tile for each column of X.
INLINE void order_columns(Team team, Ledger ledger) {
  for (int col = team.rank; col < ledger.n; col += team.size)
    ledger.pivots[ledger.origins[col]] = col;
}

STAGE void write_inverse(Team team, Tile tile, Ledger ledger, Matrix x) {
  const bool singular = ledger.progress->singular;
  for (int left = 0; left < x.cols; left += WIDTH) {
    int sources[WIDTH];
    part scales[WIDTH];
    UNROLL for (int j = 0; j < WIDTH; ++j) {
      sources[j] = ledger.pivots[min(left + j, x.cols - 1)];
      scales[j] = scale_of_column(ledger, sources[j]);
    }
    for (int row = team.rank * WIDTH; row < x.rows; row += team.size * WIDTH) {
      element_v columns[WIDTH];
      UNROLL for (int j = 0; j < WIDTH; ++j) {
        columns[j] = singular ? not_a_number_v()
                              : unscaled_v(*cells(tile, row, sources[j]), ledger, row, scales[j]);
      }
      write_tile(x, row, left, columns);
    }
  }
}

KERNEL invert_small(INPUT(a), OUTPUT(x), REPORT_PARAMETERS,
#if LOCAL_TILE
                    __local element_v* shared,
#else
                    SCRATCH(workspace),
#endif
                    int team_size, int team_bytes, int ledger_bytes, int rounds) {
  __local Candidate ballots[GROUP];
  const int n = a_shape.rows, teams = GROUP == 1 ? 1 : GROUP / team_size;
  const int own_team = index_in_group() / team_size;
  const Team team = {index_in_group() % team_size, GROUP == 1 ? 1 : team_size};
#if LOCAL_TILE
  TILE char* memory = (TILE char*)shared + own_team * team_bytes;
#else
  TILE char* memory = OPEN_SCRATCH(char, workspace) + (long)group_index() * team_bytes;
#endif
  const Ledger ledger = open_ledger(memory, n);
  const Tile tile = open_tile(memory + ledger_bytes, n, n);

  // A CPU's work-group takes `rounds` matrices in turn; a GPU's takes one per team.
  for (int round = 0; round < (GROUP == 1 ? rounds : 1); ++round) {
    const long wanted = ((long)group_index() * rounds + round) * teams + own_team;
    const bool is_spare = wanted >= a_shape.batch;  // such a team only keeps the others company
    if (GROUP == 1 && is_spare) break;
    const int item = is_spare ? a_shape.batch - 1 : (int)wanted;
    const Matrix a = OPEN(a, item);
    Reports reports = OPEN_REPORTS;
    if (is_spare) reports.wanted.to_host = reports.wanted.to_device = false;

    scale_rows(team, a, ledger);
    synchronise();
    if (COLUMNS) clear_padding(tile, n);
    load_scaled(team, a, tile, ledger);
    synchronise();
    eliminate(team, tile, ledger, 0, n, ballots + own_team * team_size);
    order_columns(team, ledger);
    measure_inverse(team, tile, ledger);
    synchronise();
    for (int probe = 0; probe < MOST_PROBES; ++probe) {
      const bool wanted = !ledger.progress->settled;
      if (wanted) apply_matrix(team, a, ledger);
      synchronise();
      if (wanted) apply_inverse(team, tile, ledger, DEFECT);
      synchronise();
      if (wanted) weigh_probe(team, ledger, reports, item);
      synchronise();
    }
    if (!is_spare && !(ledger.progress->singular && reporting.keeps_singular_input)) {
      write_inverse(team, tile, ledger, OPEN(x, item));
    }
  }
}
