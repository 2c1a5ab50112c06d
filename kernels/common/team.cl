// Teams: equal runs of a work-group's work-items that reduce values together.
// On a CPU a work-group is one work-item, and all of this compiles to nothing.
#pragma once

#include "common/element.cl"

// The size is a power of two that divides GROUP.
typedef struct {
  int rank, size;
} Team;

INLINE Team team_of(int size) {
  return GROUP == 1 ? (Team){0, 1} : (Team){index_in_group() & (size - 1), size};
}

// Every team of a work-group must reach this together, and so must the reductions below.
INLINE void synchronise(void) {
#if GROUP > 1
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

// The local elements that sum_over_team needs for each of its sums.
#define SUM_SPACE (GROUP + (GROUP + 3) / 4)

// At most four. The fixed bound lets every compiler unroll the loop and keep the sums in registers.
#define FOR_SUMS(j, count) UNROLL for (int j = 0; j < 4; ++j) if (j < (count))

// Gives every member the team's totals, in two barriers: a few members each fold several terms, and
// then all add up those subtotals. A team has at least 4 members, or is the whole work-group.
// Terms and subtotals lie apart in `space`, so the next sum may start at once.
INLINE void sum_over_team(Team team, element sums[], int count, __local element* space) {
#if GROUP > 1
  const int fold_bits = team.size >= 128 ? 4 : team.size >= 32 ? 3 : GROUP >= 4 ? 2 : 1;
  const int folders = team.size >> fold_bits;
  __local element* terms = space + index_in_group();
  __local element* subtotals = space + GROUP + ((index_in_group() - team.rank) >> fold_bits);

  FOR_SUMS(j, count) terms[j * SUM_SPACE] = sums[j];
  synchronise();
  if (team.rank < folders) {
    for (int i = folders; i < team.size; i += folders) {
      FOR_SUMS(j, count) sums[j] = add(sums[j], terms[j * SUM_SPACE + i]);
    }
    FOR_SUMS(j, count) subtotals[j * SUM_SPACE + team.rank] = sums[j];
  }
  synchronise();
  FOR_SUMS(j, count) sums[j] = subtotals[j * SUM_SPACE];
  for (int i = 1; i < folders; ++i) {
    FOR_SUMS(j, count) sums[j] = add(sums[j], subtotals[j * SUM_SPACE + i]);
  }
#endif
}

// The lowest rank for which `holds` is true, or the team's size. `ballot` has GROUP places.
INLINE int first_rank_where(Team team, bool holds, __local int* ballot) {
  ballot[index_in_group()] = holds ? team.rank : team.size;
  synchronise();
  int first = team.size;
  for (int i = 0; i < team.size; ++i) first = min(first, ballot[index_in_group() - team.rank + i]);
  synchronise();
  return first;
}

// Raises a global int to the largest `own` of the work-group, with one atomic on global memory.
INLINE void raise_to_group_max(__global int* target, int own, __local int* largest) {
  if (index_in_group() == 0) *largest = own;
  synchronise();
  atomic_max(largest, own);
  synchronise();
  if (index_in_group() == 0) atomic_max(target, *largest);
  synchronise();
}
