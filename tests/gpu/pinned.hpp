// Making a context use one blocking.
#pragma once

#include <cltile/context.hpp>

#include "host/internals.hpp"

namespace cltile::test {

/// Until the end of the scope, `context` uses `blocking` wherever it can.
class Pinned {
 public:
  Pinned(const Context& context, Type type, const plan::Blocking& blocking)
      : tuning_(Internals(context).tuning()) {
    tuning_ = {.family = context.kernels(), .exclusive = true};
    tuning_[type] = blocking;
  }
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
  ~Pinned() { tuning_ = {}; }

 private:
  plan::Tuning& tuning_;
};

}  // namespace cltile::test
