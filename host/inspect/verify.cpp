#include "host/inspect/verify.hpp"

#include <cltile/error.hpp>

namespace cltile::ops {

Verification::Verification(const Checks& checks) : checks_(checks) {
  checks.context().session().result_checks().catch_up();
}

void Verification::keep_inputs(Call& call, std::span<const View> views) {
  if (!call.is_live()) return;
  call.off_the_record([&] {
    turn_ = call.mark();
    // A driver that completes commands in batches must not hold the marker for the call itself.
    runtime::check(clFlush(call.session().queue().get()), "clFlush");
    for (const View& view : views) before_.emplace_back(call, view);
  });
}

void Verification::keep_result(Call& call, const View& view) {
  if (!call.is_live()) return;
  call.off_the_record([&] { result_.emplace(call, view); });
  batch_ = view.batch();
}

void Verification::conclude(const Event& done, const WaitList& after,
                            std::function<std::string(const Snapshots&)> check) {
  runtime::Session& session = checks_.context().session();
  auto verify = [&target = session.target(), call = checks_.description(),
                 before = std::move(before_), result = std::move(result_).value(), batch = batch_,
                 check = std::move(check)] {
    for (std::size_t item = 0; item < batch; ++item) {
      const std::string found = check({target, before, result, item});
      if (found.empty()) continue;
      throw VerifyError(fmt::format("{} gave a wrong result on {}: {}{}", call, target.facts->name,
                                    batch == 1 ? "" : fmt::format("in item {}, ", item), found));
    }
  };
  runtime::check(clFlush(session.queue().get()), "clFlush");
  session.result_checks().run_or_put_off({turn_, done, std::move(verify)}, after.events());
}

}  // namespace cltile::ops
