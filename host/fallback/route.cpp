#include "host/fallback/route.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cltile/fallback.hpp>

#include "host/fallback/clblast.hpp"

namespace cltile {
namespace fallback {
namespace {

bool is_unchecked(const runtime::Session& session, const plan::Launch* launch) {
  return launch->groups > 0 && !session.verdicts.contains(launch->kernel);
}

}  // namespace

Route::Route(const runtime::Call& call, std::string_view operation, Type type,
             LastResort last_resort)
    : session_(call.session()),
      operation_(operation),
      type_(type),
      ends_in_clblast_(last_resort == LastResort::clblast),
      at_clblast_(ends_in_clblast_ && session_.options.kernels == Kernels::clblast),
      target_(call.target()) {
  if (const char* obstacle = at_clblast_ ? clblast_obstacle(target_, type) : nullptr) {
    throw Unsupported(fmt::format("{}: {}", operation, obstacle));
  }
}

void Route::give_up(const BuildError& failure) {
  const Kernels asked = session_.options.kernels;
  const bool is_forced = asked != Kernels::automatic && asked != Kernels::clblast;
  if (is_forced || session_.options.no_compile) throw failure;

  const Kernels from = target_.family;
  failures_ += fmt::format("\n{} kernels: {}", name_of(from), failure.what());
  if (from != Kernels::local) {
    target_ = session_.target;
    target_.family = Kernels::local;
  } else {
    const char* obstacle =
        ends_in_clblast_ ? clblast_obstacle(target_, type_) : "CLBlast cannot stand in for them";
    if (obstacle != nullptr) {
      throw BuildError(fmt::format("{}: no {} kernels work on {}, and {}.{}", operation_,
                                   name_of(type_), session_.facts.name, obstacle, failures_));
    }
    at_clblast_ = true;
  }

  Fallback step{std::string(operation_), type_, from,
                at_clblast_ ? Kernels::clblast : Kernels::local, failure.what()};
  if (std::ranges::find(session_.fallbacks, step) == session_.fallbacks.end()) {
    session_.fallbacks.push_back(std::move(step));
  }
}

void Route::announce(runtime::Call& call) const {
  runtime::CallRecord* record = call.record();
  if (record == nullptr) return;
  const std::string_view family = name_of(at_clblast_ ? Kernels::clblast : target_.family);
  record->note(failures_.empty() ? fmt::format("{} family", family)
                                 : fmt::format("{} family, as a fallback from the {}", family,
                                               failures_.substr(1)));
  // CLBlast gives only the event of its last kernel, so its time is counted from a marker.
  if (at_clblast_ && record->first.get() == nullptr) call.mark();
}

bool needs_self_test(const runtime::Session& session, Launches launches) {
  return session.checks_known_answers &&
         std::ranges::any_of(launches, [&](auto* launch) { return is_unchecked(session, launch); });
}

bool have_same_kernels(Launches first, Launches second) {
  return std::ranges::equal(first, second, [](auto* one, auto* other) {
    if (one->groups == 0 || other->groups == 0) return one->groups == other->groups;
    return one->kernel == other->kernel;
  });
}

void record_self_test(runtime::Session& session, Launches launches, const std::string& fault) {
  std::string suspects;
  for (const plan::Launch* launch : launches) {
    if (!is_unchecked(session, launch)) continue;
    suspects += fmt::format("{}{}", suspects.empty() ? "" : " or ", launch->kernel.file());
  }
  const std::string verdict =
      fault.empty() ? "" : fmt::format("{} failed its known-answer check: {}", suspects, fault);
  for (const plan::Launch* launch : launches) {
    if (is_unchecked(session, launch)) session.verdicts[launch->kernel] = verdict;
  }
  if (!verdict.empty()) throw BuildError(verdict);
}

}  // namespace fallback

std::vector<Fallback> fallbacks(const Context& context) {
  runtime::Session& session = context.session();
  const std::scoped_lock lock(session.mutex);
  return {session.fallbacks.begin(), session.fallbacks.end()};
}

}  // namespace cltile
