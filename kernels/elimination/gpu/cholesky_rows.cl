// The three steps of elimination/cholesky.cl for a real matrix in local memory, with a row in each
// member's registers. Every loop is unrolled, so every address is a constant.
#pragma once

#include "elimination/system.cl"

#define FOR_HELD(i) UNROLL for (int i = 0; i < HELD; ++i)
#define FOR_HELD_BACKWARDS(i) UNROLL for (int i = HELD - 1; i >= 0; --i)

// Entries `begin` to `end` of `row` gain `factor` times those of row k of m.
INLINE void add_row(real row[HELD], real factor, Grid m, int k, int begin, int end) {
  UNROLL for (int first = 0; first < HELD; first += 4) {
    if (first + 4 <= begin || first >= end) continue;
    const JOIN(REAL, 4) four = vload4(0, place_in(m, k, first));
    const real entries[4] = {four.x, four.y, four.z, four.w};
    UNROLL for (int j = first; j < first + 4; ++j) {
      if (begin <= j && j < end) row[j] = multiply_add(factor, entries[j - first], row[j]);
    }
  }
}

// `row` is the member's row of the scaled matrix. Zeros pad the matrix and its inverse.
INLINE void invert_by_rows(const System* system, real row[HELD]) {
  const Grid m = system->work;
  const int own = system->team.rank;

  // Each column of L·D goes to the others as a row of m.
  synchronise();
  FOR_HELD(k) {
    set_cells(m, k, own, row[k]);
    synchronise();
    const real pivot = cells(m, k, k), inverse = k < system->n ? 1 / pivot : 0;
    row[k] *= inverse;
    add_row(row, -row[k], m, k, k + 1, HELD);
  }
  const real pivot = cells(m, own, own), inverse = own < system->n ? 1 / pivot : 0;
  set_sizes(system->state, PIVOT, own, pivot);
  synchronise();
  FOR_HELD(k) set_cells(m, own, k, row[k]);
  set_cells(m, own, HELD, inverse);
  synchronise();

  // The member's column of Y, which is its row of L⁻¹.
  FOR_HELD(k) row[k] = k == own ? 1.0f : 0.0f;
  FOR_HELD_BACKWARDS(k) add_row(row, -row[k], m, k, 0, k);
  synchronise();
  FOR_HELD(k) set_cells(m, own, k, row[k]);
  synchronise();

  FOR_HELD(j) row[j] = 0;
  FOR_HELD_BACKWARDS(k) add_row(row, cells(m, k, own) * cells(m, k, HELD), m, k, 0, k + 1);
  synchronise();
  FOR_HELD(j) {
    if (j > own) continue;
    set_cells(m, own, j, row[j]);
    set_cells(m, j, own, row[j]);
  }
  synchronise();
}
