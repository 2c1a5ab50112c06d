#pragma once

#include <string_view>

#include "host/fallback/patterns.hpp"

namespace cltile::fallback {

/// C = alpha·A·B + beta·C. With no columns in A, it only scales C.
struct Product {
  static constexpr std::string_view name = "gemm";
  Scalar alpha;
  runtime::Operand a, b;
  Scalar beta;
  runtime::Operand c;

  Type type() const { return c.type; }
  Extents extents() const;
  Product resized(const Extents& extents) const;
  KnownAnswer set_up(SelfTest& test);
};

}  // namespace cltile::fallback
