// The passes before and after the blocked elimination of large matrices, which works in the
// output's memory, taken as column-major. `groups` work-groups form each matrix's team. A launch
// runs the stages from `first` to `last`, so only a team of one group may be given several.
//
// The -D options are those of stages.cl, verdict.cl and common/element.cl, and VECTORS of tile.cl.

#define LEDGER __global
#include "invert/work.cl"

// After the definition of Work.
#include "invert/stages.cl"

// Mirrors plan::Stage.
enum {
  SCALE_ROWS,
  LOAD,
  MEASURE,
  FIRST_PROBE,  // each probe has three stages
  UNSCALE = FIRST_PROBE + 3 * MOST_PROBES,
  TRANSPOSE
};

// Undoing the row swaps from the last to the first puts the columns in their places.
STAGE void unscale(Team team, Work work, Ledger ledger) {
  FOR_STRIPS(team, ledger.n, top, count) {
    for (int col = ledger.n - 1; col >= 0; --col) {
      const int other = ledger.pivots[col];
      const part scale = scale_of_column(ledger, col);
      FOR_VECTORS(s, count) {
        const int row = top + s * WIDTH;
        const element_v x = unscaled_v(read_v(work, row, col), ledger, row, scale);
        if (other != col) write_v(work, row, col, read_v(work, row, other));
        write_v(work, row, other, x);
      }
    }
  }
}

STAGE void discard(Team team, Matrix a, Matrix x, bool restore) {
  for (int row = team.rank; row < x.rows; row += team.size) {
    for (int col = 0; col < x.cols; ++col) {
      if (!restore) write(x, row, col, first_element(not_a_number_v()));
      // As stored, since emulated arithmetic would drop the last bits.
      for (int p = 0; restore && p < PARTS; ++p) {
        address_of(x, row, col)[p] = address_of(a, row, col)[p];
      }
    }
  }
}

// A CPU's members take squares of whole cache lines, and so do not write to each other's.
STAGE void transpose(Team team, Work work) {
  const int side = STRIP == 1 ? WIDTH : 32;
  for (int top = team.rank * side; top < work.rows; top += team.size * side) {
    for (int col = 0; col < min(top + side, work.cols); col += WIDTH) {
      for (int row = max(top, col); row < min(top + side, work.rows); row += WIDTH) {
        element_v lower[WIDTH], upper[WIDTH];
        read_tile(transposed(work), col, row, lower);
        read_tile(transposed(work), row, col, upper);
        write_tile(work, col, row, lower);
        write_tile(work, row, col, upper);
      }
    }
  }
}

KERNEL invert_stages(INPUT(a), OUTPUT(x), REPORT_PARAMETERS, SCRATCH(ledgers), long ledger_bytes,
                     int groups, int first, int last) {
  const int item = group_index() / groups;
  const Team team = {group_index() % groups * GROUP + index_in_group(), groups * GROUP};
  const Matrix a = OPEN(a, item), x = OPEN(x, item);
  const Work work = as_work(x.row_step == 1 ? x : transposed(x));
  const Ledger ledger = open_ledger(OPEN_SCRATCH(char, ledgers) + item * ledger_bytes, a.rows);

  // Only a CPU is given several stages, so a GPU needs no barrier.
  for (int stage = first; stage <= last; ++stage) {
    if (stage == SCALE_ROWS) {
      scale_rows(team, a, ledger);
    } else if (stage == LOAD) {
      load_scaled(team, a, work, ledger);
    } else if (stage == MEASURE) {
      measure_inverse(team, work, ledger);
    } else if (stage < UNSCALE) {
      const int part_of_probe = (stage - FIRST_PROBE) % 3;
      if ((part_of_probe == 2 && team.rank != 0) || ledger.progress->settled) continue;
      if (part_of_probe == 0) apply_matrix(team, a, ledger);
      if (part_of_probe == 1) apply_inverse(team, work, ledger, DEFECT);
      if (part_of_probe == 2) weigh_probe(team, ledger, OPEN_REPORTS, item);
    } else if (ledger.progress->singular) {
      if (stage == UNSCALE) discard(team, a, x, reporting.keeps_singular_input);
    } else if (stage == UNSCALE) {
      unscale(team, work, ledger);
    } else {
      transpose(team, work);
    }
  }
}
