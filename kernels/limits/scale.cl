// The device's memory limit: scales `count` vectors in place.
// A work-group owns `span` consecutive vectors, which its work-items take in turn.
// The -D options are those of common/element.cl.

#include "common/element.cl"

KERNEL scale_in_place(__global real_v* vectors, uint count, uint span, float factor) {
  const uint first = group_index() * span;
  const uint end = min(first + span, count);
  for (size_t index = first + index_in_group(); index < end; index += GROUP) {
    vectors[index] *= (real)factor;
  }
}
