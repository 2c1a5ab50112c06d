// Runs a step on the first kernels that build and pass a known-answer check.
//
// A step is a problem of problems.hpp, together with:
//
//   plan(target)        its plan
//   launch(call, plan)  enqueues that plan
//   hand_over(call)     enqueues it on CLBlast; optional
#pragma once

#include <cltile/error.hpp>
#include <span>

#include "host/fallback/problems.hpp"

namespace cltile::fallback {

using Launches = std::span<const plan::Launch* const>;

/// The families that one step tries: the context's own, then the local one, then CLBlast.
class Route {
 public:
  Route(const runtime::Call& call, std::string_view operation, Type type, bool ends_in_clblast);

  bool is_at_clblast() const { return at_clblast_; }
  plan::Target& target() { return target_; }
  /// Moves on and records why. Where it cannot, throws every failure so far.
  void give_up(const BuildError& failure);
  /// Tells the log which family the step runs on, and why if it is not the first.
  void announce(runtime::Call& call) const;

 private:
  runtime::Session& session_;
  std::string_view operation_;
  Type type_;
  bool ends_in_clblast_;
  bool at_clblast_;
  plan::Target target_;
  std::string failures_;
};

bool needs_check(const runtime::Session& session, Launches launches);
bool have_same_kernels(Launches first, Launches second);
/// Passes or fails the kernels that have no verdict yet. Throws BuildError if there is a mistake.
void record_verdict(runtime::Session& session, Launches launches, const std::string& mistake);

/// Runs the very kernels of `launches` on the smallest problem for which the planner chooses them.
template <class Step>
void check_kernels(const runtime::Call& call, const Step& step, const plan::Target& target,
                   Launches launches) {
  // A planner turns to its large tiles much sooner for a device with one compute unit.
  DeviceFacts one_unit = *target.facts;
  one_unit.compute_units = 1;
  plan::Target narrow = target;
  narrow.facts = &one_unit;

  std::optional<Extents> smallest;
  const plan::Target* planned_for = nullptr;
  for (const plan::Target* candidate : {&target, &std::as_const(narrow)}) {
    const auto extents = sample_extents(step.extents(), [&](const Extents& tried) {
      return have_same_kernels(Step{step.resized(tried)}.plan(*candidate).launches(), launches);
    });
    if (!extents || (smallest && smallest->volume() <= extents->volume())) continue;
    smallest = extents;
    planned_for = candidate;
  }
  if (!smallest) return;  // a later, smaller call may allow a check

  Trial trial(call);
  Step sample{step.resized(*smallest)};
  const Answer answer = sample.pose(trial);
  sample.launch(trial.call(), sample.plan(*planned_for));
  record_verdict(call.session(), launches, trial.mistake(answer));
}

template <class Step>
void run(runtime::Call& call, const Step& step) {
  constexpr bool ends_in_clblast = requires { step.hand_over(call); };
  Route route(call, step.name, step.type(), ends_in_clblast);
  while (!route.is_at_clblast()) {
    std::optional<decltype(step.plan(route.target()))> plan;
    try {
      plan = call.prepare([&](const plan::Target& target) { return step.plan(target); },
                          route.target());
      if (needs_check(call.session(), plan->launches())) {
        check_kernels(call, step, route.target(), plan->launches());
      }
    } catch (const BuildError& failure) {
      route.give_up(failure);
      continue;
    }
    route.announce(call);
    step.launch(call, *plan);
    return;
  }
  route.announce(call);
  if constexpr (ends_in_clblast) step.hand_over(call);
}

}  // namespace cltile::fallback
