#include "host/fallback/route.hpp"

#include <fmt/core.h>

#include <cltile/fallback.hpp>

#include "host/fallback/clblast.hpp"
#include "host/plan/family.hpp"

namespace cltile {
namespace fallback {

bool may_change_family(const ContextOptions& options) {
  const bool is_forced =
      options.kernels != Kernels::automatic && options.kernels != Kernels::clblast;
  return !is_forced && !options.no_compile && !options.no_fallback;
}

void record_switch(runtime::Session& session, const Fallback& change) {
  if (session.options().no_compile || session.options().no_fallback)
    throw BuildError(change.reason);
  session.health().add(change);
}

Route::Route(const runtime::Call& call, std::string_view operation, Type type,
             LastResort last_resort)
    : session_(call.session()),
      operation_(operation),
      type_(type),
      ends_in_clblast_(last_resort == LastResort::clblast),
      at_clblast_(ends_in_clblast_ && session_.options().kernels == Kernels::clblast),
      target_(call.target()) {
  if (const char* obstacle = at_clblast_ ? clblast_obstacle(target_, type) : nullptr) {
    throw Unsupported(fmt::format("{}: {}", operation, obstacle));
  }
}

void Route::give_up(const BuildError& failure) {
  const Kernels from = target_.family;
  failures_ += fmt::format("\n{} kernels: {}", name_of(from), failure.what());
  if (target_.emulates(type_) && target_.uses_fma(type_)) {
    // Pairs keep only 24 bits where the driver's fma rounds twice, and they can do without it.
    target_.avoids_fma = true;
  } else if (!may_change_family(session_.options())) {
    throw failure;
  } else if (const Kernels next = plan::family_of(from).fallback; next != Kernels::clblast) {
    target_.family = next;
    target_.max_group_size = session_.target().max_group_size;
  } else {
    const char* obstacle =
        ends_in_clblast_ ? clblast_obstacle(target_, type_) : "CLBlast cannot stand in for them";
    if (obstacle != nullptr) {
      throw BuildError(fmt::format("{}: no {} kernels work on {}, and {}.{}", operation_,
                                   name_of(type_), session_.facts().name, obstacle, failures_));
    }
    at_clblast_ = true;
  }
  record_switch(session_, {std::string(operation_), type_, from,
                           at_clblast_ ? Kernels::clblast : target_.family, failure.what()});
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

}  // namespace fallback

std::vector<Fallback> fallbacks(const Context& context) {
  runtime::Session& session = context.session();
  const auto lock = session.lock();
  return {session.health().fallbacks().begin(), session.health().fallbacks().end()};
}

}  // namespace cltile
