// Verify mode. A front door joins in by calling `run_verified` with a postcondition.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "host/core/checks.hpp"
#include "host/inspect/postcondition.hpp"

namespace cltile::ops {

/// Takes snapshots inside the call, so that no other thread's call can come between them.
class Verification {
 public:
  /// First throws for any earlier call whose check was put off.
  explicit Verification(const Checks& checks);

  void keep_inputs(Call& call, std::span<const View> views);
  void keep_result(Call& call, const View& view);
  /// Throws VerifyError if `check` finds a fault in any item of the batch.
  void conclude(const Event& done, const WaitList& after,
                std::function<std::string(const Snapshots&)> check);

 private:
  const Checks& checks_;
  Event turn_;
  std::vector<Snapshot> before_;
  std::optional<Snapshot> result_;
  std::size_t batch_ = 0;
};

/// As `checks.run`, and in verify mode then checks the postcondition.
template <class Postcondition, class Body>
Event run_verified(const Checks& checks, const WaitList& after, const Postcondition& postcondition,
                   const Body& body) {
  if (!checks.context().session().options().verify || postcondition.result().empty()) {
    return checks.run(after, body);
  }
  Verification verification(checks);
  Event done = checks.run(after, [&](Call& call) {
    verification.keep_inputs(call, postcondition.before());
    body(call);
    verification.keep_result(call, postcondition.result());
  });
  verification.conclude(done, after, std::bind_front(&Postcondition::check, postcondition));
  return done;
}

}  // namespace cltile::ops
