#include "host/core/footprint.hpp"

#include <algorithm>

namespace cltile::ops {
namespace {

using plan::Count;

// The multiples i·stride for i from low to high.
struct Steps {
  Count stride = 0;
  Count low = 0;
  Count high = 0;
};

Count floor_divide(Count value, Count divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

// Those of `steps` that lie from `least` to `most`.
Steps within(const Steps& steps, Count least, Count most) {
  const Count stride = std::max<Count>(steps.stride, 1);
  return {steps.stride, std::max(steps.low, -floor_divide(-least, stride)),
          std::min(steps.high, floor_divide(most, stride))};
}

Count end_of(const Footprint& footprint) {
  return footprint.start + footprint.run + (footprint.lines.count - 1) * footprint.lines.stride +
         (footprint.items.count - 1) * footprint.items.stride;
}

}  // namespace

std::size_t elements_needed(const View& view) {
  std::size_t end = saturating_multiply_add(line_length(view), 1, view.offset());
  end = saturating_multiply_add(line_count(view) - 1, view.ld(), end);
  return saturating_multiply_add(view.batch() - 1, view.batch_stride(), end);
}

Footprint footprint_of(const View& view, cl_mem root, std::size_t origin) {
  const auto bytes = [&](std::size_t count) {
    return static_cast<Count>(count * size_of(view.type()));
  };
  Footprint footprint{root, static_cast<Count>(origin) + bytes(view.offset()),
                      bytes(line_length(view))};
  const auto lines = static_cast<Count>(line_count(view));
  if (view.ld() == line_length(view)) {
    footprint.run *= lines;
  } else if (lines > 1) {
    footprint.lines = {bytes(view.ld()), lines};
  }
  if (view.batch() > 1) {
    footprint.items = {bytes(view.batch_stride()), static_cast<Count>(view.batch())};
  }
  return footprint;
}

bool overlap(const Footprint& first, const Footprint& second) {
  if (first.root == nullptr || first.root != second.root) return false;
  if (end_of(first) <= second.start || end_of(second) <= first.start) return false;

  // They meet if some whole number of steps along each stride brings the two runs together.
  std::array<Steps, 2> axes{};
  const auto add = [&](const Footprint::Repeat& repeat, bool forwards) {
    if (repeat.count == 1 || repeat.stride == 0) return true;
    const auto axis = std::ranges::find_if(axes, [&](const Steps& steps) {
      return steps.stride == repeat.stride || steps.stride == 0;
    });
    if (axis == axes.end()) return false;
    axis->stride = repeat.stride;
    (forwards ? axis->high : axis->low) += forwards ? repeat.count - 1 : 1 - repeat.count;
    return true;
  };
  if (!(add(first.lines, true) && add(first.items, true) && add(second.lines, false) &&
        add(second.items, false))) {
    return true;
  }
  std::ranges::sort(axes, {}, &Steps::stride);
  const auto& [fine, coarse] = axes;
  const Count least = second.start - first.start - first.run + 1;
  const Count most = second.start - first.start + second.run - 1;
  const Steps candidates =
      within(coarse, least - fine.high * fine.stride, most - fine.low * fine.stride);
  for (Count step = candidates.low; step <= candidates.high; ++step) {
    const Steps hits = within(fine, least - step * coarse.stride, most - step * coarse.stride);
    if (hits.low <= hits.high) return true;
  }
  return false;
}

bool overlaps_itself(const Footprint& footprint) {
  if (footprint.items.count == 1) return false;
  Footprint head = footprint;
  head.items = {};
  Footprint rest = footprint;
  rest.start += rest.items.stride;
  --rest.items.count;
  return overlap(head, rest);
}

}  // namespace cltile::ops
