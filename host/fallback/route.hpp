// Runs a step on the first kernels that build and pass their self-test.
#pragma once

#include <cltile/error.hpp>
#include <concepts>

#include "host/fallback/self_test.hpp"

namespace cltile::fallback {

/// Where a step ends up when its kernels fail.
enum class LastResort { local_family, clblast };

/// A problem, from an operation's self_test.hpp, can be remade at any size with a known answer.
template <class T>
concept Problem = requires(T problem, const Extents& extents, SelfTest& test) {
  { T::name } -> std::convertible_to<std::string_view>;  // for messages
  { problem.type() } -> std::same_as<Type>;
  { problem.extents() } -> std::same_as<Extents>;
  problem.resized(extents);                               // with the same layouts and no buffers
  { problem.set_up(test) } -> std::same_as<KnownAnswer>;  // supplies a resized one's operands
};

/// A step derives from a problem, and says how to run it. Its own members need defaults, which
/// are their values in a self-test.
template <class T>
concept Step = Problem<T> &&
    requires(const T step, const plan::Target& target, runtime::Call& call) {
  T{step.resized(step.extents())};
  Launches(step.plan(target).launches());  // every kernel that `launch` itself starts
  step.launch(call, step.plan(target));
  requires T::last_resort == LastResort::local_family || requires { step.run_on_clblast(call); };
};

/// Whether the options let one kernel family take the place of another.
bool may_change_family(const ContextOptions& options);
/// Adds to the context's `fallbacks`. Throws the reason instead if the options forbid the switch.
void record_switch(runtime::Session& session, const Fallback& change);

/// The families that one step tries: the context's own, and then each one's fallback in the table.
class Route {
 public:
  Route(const runtime::Call& call, std::string_view operation, Type type, LastResort last_resort);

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

template <Step S>
void self_test(const runtime::Call& call, const S& step, const plan::Target& target,
               Launches launches) {
  const std::optional<Sample> sample = sample_for(step, target, launches);
  if (!sample) throw BuildError("no self-test reaches the kernels for these operands");
  run_self_test(call, launches, [&](SelfTest& test, runtime::Call& inner) {
    S small{step.resized(sample->extents)};
    KnownAnswer answer = small.set_up(test);
    small.launch(inner, small.plan(with_facts(target, sample->facts)));
    return answer;
  });
}

template <Step S>
void run(runtime::Call& call, const S& step) {
  Route route(call, S::name, step.type(), S::last_resort);
  while (!route.is_at_clblast()) {
    std::optional<decltype(step.plan(route.target()))> plan;
    try {
      plan = call.prepare([&](const plan::Target& target) { return step.plan(target); },
                          route.target());
      if (needs_self_test(call.session(), plan->launches())) {
        self_test(call, step, route.target(), plan->launches());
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
  if constexpr (S::last_resort == LastResort::clblast) step.run_on_clblast(call);
}

}  // namespace cltile::fallback
