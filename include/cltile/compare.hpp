// How two device matrices differ, and which common slip would explain it.
#pragma once

#include <cltile/c/compare.h>

#include <cltile/context.hpp>
#include <cltile/view.hpp>
#include <optional>

namespace cltile {

/// The fields are described in <cltile/c/compare.h>.
struct Comparison : cltile_comparison {
  bool equal() const { return relation == CLTILE_RELATION_EQUAL; }
};

/// Waits, and compares `a` with the reference `b` on the host. Types and layouts may differ.
///
/// Two elements agree when they are within `tolerance` times the largest finite |b|. By default it
/// is 1e-12 between doubles, 1e-5 if either type is float, and 2e-3 if either is half.
CLTILE_API Comparison compare(const Context& context, const View& a, const View& b,
                              std::optional<double> tolerance = {}, const WaitList& after = {});

}  // namespace cltile
