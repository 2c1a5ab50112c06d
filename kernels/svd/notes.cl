// The short vectors of a singular value computation: the columns of its `notes` matrix.
#pragma once

#include "invert/verdict.cl"
#include "invert/work.cl"

// Counted by host/plan/singular_values.hpp. LARGEST has an entry for each team.
enum { DIAGONAL, SUPERDIAGONAL, LEFT_FACTOR, RIGHT_FACTOR, TOP_ROW, LARGEST };

INLINE part real_note(Matrix notes, int index, int vector) {
  return real_part(read(notes, index, vector));
}

// The largest magnitude in A; not finite if any is not.
INLINE part largest_element(Matrix notes, int teams) {
  part largest = part_of(0);
  for (int team = 0; team < teams; ++team)
    largest = larger(largest, real_note(notes, team, LARGEST));
  return largest;
}

// Anything below this, in a matrix scaled to 1, counts as zero. Its square is still a normal
// number.
INLINE part negligible(void) { return part_multiply(part_of(ROUNDOFF), part_of(ROUNDOFF)); }
