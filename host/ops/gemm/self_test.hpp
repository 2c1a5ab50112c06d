#pragma once

#include <string_view>

#include "host/fallback/patterns.hpp"
#include "host/ops/gemm/plan.hpp"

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
  KnownAnswer set_up(SelfTest& test, plan::GemmPart computed = {});
};

/// A product that may compute only a triangle of C.
struct PartialProduct : Product {
  plan::GemmPart computed{};

  plan::GemmProblem problem() const { return {type(), a.shape, b.shape, c.shape, computed}; }
  Extents extents() const;
  PartialProduct resized(Extents extents) const;
  KnownAnswer set_up(SelfTest& test) { return Product::set_up(test, computed); }
};

}  // namespace cltile::fallback
