// Work-items that share one matrix. On a CPU a team is a single work-item.
#pragma once

#include "invert/masks.cl"

// A large piece of a kernel. PoCL builds one that is not inlined several times sooner.
#if GROUP == 1
#define STAGE OUTLINE
#else
#define STAGE INLINE
#endif

typedef struct {
  int rank, size;
} Team;

// Every team of a work-group must reach this together.
INLINE void synchronise(void) {
#if GROUP > 1
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

typedef struct {
  part size;
  int row;
} Candidate;

// Ties go to the upper row, so the winner does not depend on how the rows were shared out.
INLINE Candidate better(Candidate x, Candidate y) {
  const bool second = part_less(x.size, y.size) | (!part_less(y.size, x.size) & (y.row < x.row));
  const Candidate winner = {part_choose(second, y.size, x.size), second ? y.row : x.row};
  return winner;
}

// Gives every member the team's best. `ballot` has a place per member, and is free again after
// the next synchronise().
INLINE Candidate best_in_team(Team team, Candidate own, __local Candidate* ballot) {
#if GROUP > 1
  const int finalists = min(team.size, 16);
  ballot[team.rank] = own;
  synchronise();
  if (team.rank < finalists) {
    for (int i = team.rank + finalists; i < team.size; i += finalists) own = better(own, ballot[i]);
    ballot[team.rank] = own;
  }
  synchronise();
  for (int i = 0; i < finalists; ++i) own = better(own, ballot[i]);
#endif
  return own;
}
