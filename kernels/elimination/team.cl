// The work-items that share a matrix, and the sums and maxima that they take together.
//
//   TEAM              its work-items in one work-group: 1 on a CPU
//   HELD              as in system.cl
//   SPARES_REGISTERS  1 to keep what a pass does not use out of a GPU's registers, at the cost of a
//                     few loads and barriers: see `afresh` and `Refinement`
//
// Every team of a work-group must reach each of these functions together. Loops that hold a
// barrier are written with `do`, because PoCL copies all the code after a barrier that may be
// skipped.
#pragma once

#include "elimination/state.cl"

// Passes over a vector are left to these few members, so that their results are soon combined.
#define VOTERS (TEAM < 32 ? TEAM : 32)
#define MOST_COMBINED 8
#define EXCHANGE_SIZE (MOST_COMBINED * (VOTERS + 1))

// A large piece of a kernel. PoCL builds one that is not inlined several times sooner.
#if GROUP == 1
#define STAGE OUTLINE
#define RESTRICT restrict
#else
#define STAGE INLINE
#define RESTRICT  // Oclgrind cannot run it once it is inlined
#endif

#ifndef SPARES_REGISTERS
#define SPARES_REGISTERS 0
#endif

typedef struct {
  int rank, size;  // a team may span work-groups, which only the end of a launch synchronises
  __local part_v* exchange;
  __local int* vote;           // one for the work-group
  volatile __local int* zero;  // and this, with SPARES_REGISTERS
} Team;

INLINE void synchronise(void) {
#if GROUP > 1
  barrier(HELD ? CLK_LOCAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

// Ends code in which members go different ways. Without a barrier of its own there, PoCL 3.1 can
// send them all the way that the first one went.
INLINE void rejoin(void) { synchronise(); }

// A zero that no compiler can foresee.
INLINE void clear_opaque_zero(Team team) {
#if SPARES_REGISTERS
  if (index_in_group() == 0) *team.zero = 0;
  synchronise();
#endif
}
INLINE int opaque_zero(Team team) { return SPARES_REGISTERS ? *team.zero : 0; }

INLINE part_v sum_or_larger(bool adds, part_v x, part_v y) {
  return adds ? plus(x, y) : larger_number(x, y);
}

// The total of the lanes, or the largest, in every lane.
INLINE part_v across_lanes(part_v x, bool adds) {
#if WIDTH > 1
  UNROLL for (int round = 1; round < WIDTH; round *= 2) {
    PartPlanes even = {x}, odd = {x};
    UNROLL for (int p = 0; p < PART_PLANES; ++p) {
      even.plane[p] = (real_v)(even.plane[p].even, even.plane[p].even);
      odd.plane[p] = (real_v)(odd.plane[p].odd, odd.plane[p].odd);
    }
    x = sum_or_larger(adds, even.whole, odd.whole);
  }
#endif
  return x;
}

// The fixed bound lets every compiler unroll the loop and keep the values in registers.
#define FOR_COMBINED(v, count) UNROLL for (int v = 0; v < MOST_COMBINED; ++v) if (v < (count))

// Gives every member the total of each of the first `sums` values, and the largest of the others.
INLINE void combine(Team team, part_v values[], int count, int sums) {
#if TEAM > 1
  FOR_COMBINED(v, count) {
    if (team.rank < VOTERS) team.exchange[v * (VOTERS + 1) + team.rank] = values[v];
  }
  synchronise();
  // PoCL 3.1 can skip a loop here whose turns depend on the rank.
  UNROLL for (int first = 0; first < MOST_COMBINED; first += TEAM) {
    const int v = first + team.rank;
    if (first >= count || v >= count) continue;
    __local part_v* row = team.exchange + v * (VOTERS + 1);
    part_v total = row[0], largest = total;
    SHORT_LOOP for (int i = 1; i < VOTERS; ++i) {
      if (sums > 0) total = plus(total, row[i]);
      if (sums < count) largest = larger_number(largest, row[i]);
    }
    row[VOTERS] = v < sums ? total : largest;
  }
  synchronise();
  FOR_COMBINED(v, count) values[v] = team.exchange[v * (VOTERS + 1) + VOTERS];
#elif ROW_STEP > 1
  FOR_COMBINED(v, count) values[v] = across_lanes(values[v], v < sums);
#endif
}

// The members of one team must agree on `truth`.
INLINE bool any_team(Team team, bool truth) {
#if TEAM < GROUP
  synchronise();
  if (index_in_group() == 0) *team.vote = 0;
  synchronise();
  if (truth && team.rank == 0) atomic_or(team.vote, 1);
  synchronise();
  return *team.vote;
#else
  return truth;
#endif
}
