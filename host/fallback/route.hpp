// Runs a step on the first kernels that build and pass a known-answer check.
//
// A step is a problem of a self_test.hpp, together with:
//
//   plan(target)        its plan
//   launch(call, plan)  enqueues that plan
//   hand_over(call)     enqueues it on CLBlast; optional
#pragma once

#include <cltile/error.hpp>
#include <span>

#include "host/fallback/trial.hpp"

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

/// A problem on which a check can run, and the device to plan it for.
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

template <class Step>
void check_kernels(const runtime::Call& call, const Step& step, const plan::Target& target,
                   Launches launches) {
  const std::optional<Sample> sample = sample_for(step, target, launches);
  if (!sample) return;  // a later, smaller call may allow a check
  Trial trial(call);
  Step posed{step.resized(sample->extents)};
  const Answer answer = posed.pose(trial);
  posed.launch(trial.call(), posed.plan(with_facts(target, sample->facts)));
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
