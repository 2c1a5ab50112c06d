// Shares a batch of matrices among work-items that do not cooperate.
// Neighbouring work-items take neighbouring rows, then columns, then matrices.
#pragma once

#include "common/shape.cl"

// Half-open ranges. They are empty for the work-items that round a launch up to whole groups.
typedef struct {
  int row, row_end, col, col_end, item, item_end;
} Share;

INLINE Share share_of(Sweep sweep, Shape shape) {
  const uint down = divide_up(shape.rows, sweep.rows), across = divide_up(shape.cols, sweep.cols);
  const uint index = (uint)get_global_id(0);
  Share share;
  share.row = index % down * sweep.rows;
  share.col = index / down % across * sweep.cols;
  share.item = min((ulong)(index / down / across) * sweep.items, (ulong)shape.batch);
  share.row_end = share.row + min(sweep.rows, shape.rows - share.row);
  share.col_end = share.col + min(sweep.cols, shape.cols - share.col);
  share.item_end = share.item + min(sweep.items, shape.batch - share.item);
  return share;
}
