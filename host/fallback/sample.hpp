// Shrinks a problem to a sample for which the planner still chooses the same kernels.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "host/plan/launch.hpp"
#include "host/runtime/operand.hpp"

namespace cltile::fallback {

using Launches = std::span<const plan::Launch* const>;

/// The sizes of a problem. One that the problem does not have is zero.
struct Extents {
  plan::Count rows = 0, cols = 0, depth = 0, batch = 0;

  /// About how many elements its matrices hold.
  double volume() const;
};

/// The smallest extents found that `is_alike` accepts, which at worst are the given ones.
/// Where it can, it takes odd sizes that fill some tiles and cut others.
std::optional<Extents> sample_extents(const Extents& given,
                                      const std::function<bool(const Extents&)>& is_alike);

/// An operand of another size with no buffer yet, laid out and aligned as `model` is.
runtime::Operand sample_input(const runtime::Operand& model, plan::Count rows, plan::Count cols,
                              plan::Count batch);
/// The same, but never running along rows, as planners require of an output.
runtime::Operand sample_output(const runtime::Operand& model, const Extents& extents);

bool have_same_kernels(Launches first, Launches second);

/// The sizes of a sample, and the device to plan it for.
struct Sample {
  Extents extents;
  DeviceFacts facts;
};

inline plan::Target with_facts(plan::Target target, const DeviceFacts& facts) {
  target.facts = &facts;
  return target;
}

/// The smallest problem found for which the planner chooses the very kernels of `launches`.
template <class Step>
std::optional<Sample> sample_for(const Step& step, const plan::Target& target, Launches launches) {
  std::optional<Sample> smallest;
  DeviceFacts facts = *target.facts;
  // With fewer compute units to fill, a planner turns to its large tiles much sooner.
  for (; facts.compute_units > 0; facts.compute_units /= 4) {
    const auto extents = sample_extents(step.extents(), [&](const Extents& tried) {
      const auto plan = Step{step.resized(tried)}.plan(with_facts(target, facts));
      return have_same_kernels(plan.launches(), launches);
    });
    if (extents && (!smallest || extents->volume() < smallest->extents.volume())) {
      smallest = Sample{*extents, facts};
    }
  }
  return smallest;
}

}  // namespace cltile::fallback
