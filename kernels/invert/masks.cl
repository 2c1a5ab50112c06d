// Comparing parts, and going from vectors of indices, masks and parts back to single values.
#pragma once

#include "common/element.cl"

typedef union {
  mask_v whole;
#if WIDTH == 1
  int lane[1];
#else
  REAL_BITS lane[WIDTH];
#endif
} Indices;

INLINE int first_index(mask_v indices) { return (int)((Indices){indices}).lane[0]; }

INLINE bool any_lane(mask_v lanes) {
  const Indices each = {lanes};
  REAL_BITS found = 0;
  UNROLL for (int i = 0; i < WIDTH; ++i) found |= each.lane[i];
  return found != 0;
}

INLINE element first_element(element_v x) {
  const Planes_v lanes = {x};
  return get_lane(&lanes, 0);
}

INLINE part first_lane(part_v x) { return real_part(first_element(from_part_v(x))); }

INLINE part_v smaller_v(part_v x, part_v y) { return part_choose_v(part_less_v(y, x), y, x); }
INLINE part_v most_v(part_v x, part_v y) { return part_choose_v(part_less_v(x, y), y, x); }

// Unlike most_v, these three keep an infinity or NaN once they have met one.
INLINE part_v larger_v(part_v x, part_v y) {
  return part_choose_v(part_is_finite_v(x), part_choose_v(part_less_v(y, x), x, y), x);
}

INLINE part larger(part x, part y) {
  return first_lane(larger_v(part_broadcast(x), part_broadcast(y)));
}

INLINE part largest_lane(part_v x) {
  const Planes_v lanes = {from_part_v(x)};
  part largest = real_part(get_lane(&lanes, 0));
  UNROLL for (int i = 1; i < WIDTH; ++i) largest = larger(largest, real_part(get_lane(&lanes, i)));
  return largest;
}
