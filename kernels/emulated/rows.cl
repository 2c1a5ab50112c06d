// What split.cl learns about each row of an operand, for join.cl.
//
// A product of emulated doubles is much quicker in plain pairs of floats. Each row of A and
// each column of B is scaled by a power of two, which brings its largest part to 2^PEAK. A sum is
// then as good as any other if its smallest factor and term keep all their digits in normal floats.
#pragma once

#include "abi/emulated.h"
#include "common/matrix.cl"

#define PEAK 46             // leaves room for a sum of 2³² terms
#define LOWEST (-126 + 48)  // the least exponent whose low digits no device flushes
#define ROW_SPAN (PEAK - LOWEST)
#define TERM_SPAN (2 * PEAK - LOWEST)

// For WIDTH rows: the largest exponent, and how far below it the smallest is.
typedef struct {
  mask_v top, span;
} RowRanges;
STATIC_ASSERT(row_ranges_fit, sizeof(RowRanges) == WIDTH * ROW_RANGE_BYTES);

INLINE __global RowRanges* ranges_of(__global char* buffer, ulong offset, int rows, int item,
                                     int row) {
  return (__global RowRanges*)(buffer + offset) + (long)item * divide_up(rows, WIDTH) + row / WIDTH;
}
#define RANGES(name, rows, item, row) ranges_of(name##_buffer, name##_offset, rows, item, row)
