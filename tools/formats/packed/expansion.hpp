// The limit on how far a compressed file may expand.
#pragma once

#include <cstddef>

#include "tools/formats/input.hpp"

namespace cltile::formats {

/// A stream may unpack to 100 times the file's bytes so far, plus what was granted, plus `slack`.
/// The sources that it returns refer to it.
class ExpansionLimit {
 public:
  explicit ExpansionLimit(std::size_t slack) : slack_(slack) {}

  /// Counts the file's own bytes.
  Source packed(Source source);
  /// Throws ContentError past the limit. While a stream expands unusually far it is read ahead, so
  /// that no time is spent on parsing one that will be refused.
  Source unpacked(Source source);
  /// Makes room for an array whose declared size has been accepted.
  void grant(std::size_t elements);
  /// Throws if any stream has passed the limit.
  void check() const;

 private:
  class ReadAhead;

  std::size_t slack_;
  std::size_t earned_ = 0;
  bool is_passed_ = false;
};

}  // namespace cltile::formats
