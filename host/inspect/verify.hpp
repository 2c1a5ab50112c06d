// Verify mode. A front door joins in by calling `run_verified` with a claim from claims.hpp.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "host/core/checks.hpp"
#include "host/inspect/claims.hpp"

namespace cltile::ops {

/// Takes snapshots inside the call, so that no other thread's call can come between them.
class Verification {
 public:
  /// First throws for any earlier call whose check was put off.
  explicit Verification(const Checks& checks);

  void keep_inputs(Call& call, std::span<const View> views);
  void keep_result(Call& call, const View& view);
  /// Throws VerifyError if `mistake` finds one in any item of the batch.
  void conclude(const Event& done, const WaitList& after,
                std::function<std::string(const Evidence&)> mistake);

 private:
  const Checks& checks_;
  Event turn_;
  std::vector<Snapshot> before_;
  std::optional<Snapshot> result_;
  std::size_t batch_ = 0;
};

/// As `checks.run`, and in verify mode checks the claim afterwards.
template <class Claim, class Body>
Event run_verified(const Checks& checks, const WaitList& after, const Claim& claim,
                   const Body& body) {
  if (!checks.context().session().options.verify || claim.result().empty()) {
    return checks.run(after, body);
  }
  Verification verification(checks);
  Event done = checks.run(after, [&](Call& call) {
    verification.keep_inputs(call, claim.before());
    body(call);
    verification.keep_result(call, claim.result());
  });
  verification.conclude(done, after, std::bind_front(&Claim::mistake, claim));
  return done;
}

}  // namespace cltile::ops
