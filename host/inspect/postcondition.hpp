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

/// An operand that the call may not read is kept as an empty view.
inline View if_read(Scalar factor, const View& view) {
  return factor == 0 ? view.block(0, 0, 0, 0) : view;
}

struct Snapshots {
  const plan::Target& target;
  std::span<const Snapshot> before;
  const Snapshot& result;
  std::size_t item;
};

}  // namespace cltile::ops
