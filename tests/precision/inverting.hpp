// Inversions in each kind of arithmetic, with their true errors.
#pragma once

#include "tests/precision/emulating.hpp"
#include "tests/support/oracle.hpp"

namespace cltile::test {

struct Arithmetic {
  Type type;
  bool emulated = false;

  const Context& context() const { return emulated ? emulating_context() : shared_context(); }
  double roundoff() const { return epsilon(type, context()); }
};

/// The tested types, and emulated double too unless the environment chooses types or emulation.
std::vector<Arithmetic> tested_arithmetics();
std::string arithmetic_label(const testing::TestParamInfo<Arithmetic>& info);

struct Outcome {
  Report report;
  HostMatrix inverse;
};

/// A singular matrix gives its report, not an exception.
Outcome inverted(const Context& context, Type type, const HostMatrix& a, bool refine = false);

}  // namespace cltile::test
