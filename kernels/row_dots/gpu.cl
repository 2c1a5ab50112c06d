// The dot product of each row of A with the same row of B, for GPUs. A team of `lanes` work-items
// owns a row, so that neighbours read neighbouring elements. A team of one suits matrices that run
// down their columns; any other has at least four members.
//
// WIDTH is 1, and the other -D options are those of common/element.cl.

#include "abi/row_dots.h"
#include "common/matrix.cl"
#include "common/team.cl"

KERNEL row_dots_gpu(ROW_DOTS_PARAMETERS) {
  __local element space[SUM_SPACE];

  const uint index = (uint)get_global_id(0) / lanes;
  const uint item = index / a_shape.rows, row = index % a_shape.rows;
  const int lane = index_in_group() & (lanes - 1);
  const bool has_row = item < dots_shape.batch;
  const Matrix a = OPEN(a, item), b = OPEN(b, item);

  element sum[1] = {zero()};
#pragma unroll 4
  for (int col = has_row ? lane : a.cols; col < a.cols; col += lanes) {
    sum[0] = multiply_add(read(a, row, col), read(b, row, col), sum[0]);
  }
  // Work-items that own whole rows still meet the barriers, and drop that total.
  const element own = sum[0];
  sum_over_team(team_of(max(lanes, min(GROUP, 4))), sum, 1, space);
  if (has_row && lane == 0) write(OPEN(dots, item), row, 0, lanes == 1 ? own : sum[0]);
}
