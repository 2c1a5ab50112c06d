// What verify mode expects of a result.
//
// A postcondition names the views to keep from before a call and the one that holds its result. Its
// `check` looks at one item of the batch, and describes what is wrong or returns nothing.
#pragma once

#include <array>
#include <span>
#include <string>

#include "host/inspect/snapshot.hpp"

namespace cltile::ops {

using runtime::Call;

struct Snapshots {
  const plan::Target& target;
  std::span<const Snapshot> before;
  const Snapshot& result;
  std::size_t item;
};

}  // namespace cltile::ops
