// The problems that kernels solve. Each can pose a small one like itself, whose answer is known:
//
//   extents()         its sizes
//   resized(extents)  the problem at those sizes, with no buffers yet
//   pose(trial)       fills that problem's operands, and gives the answer
#pragma once

#include <string_view>

#include "host/fallback/trial.hpp"
#include "host/plan/rank1.hpp"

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
  Answer pose(Trial& trial);
};

/// A += alpha·x·yᵀ
struct Update {
  static constexpr std::string_view name = "rank1_update";
  Scalar alpha;
  runtime::Operand x, y, a;
  plan::Region region;
  bool real_diagonal;

  Type type() const { return a.type; }
  Extents extents() const;
  Update resized(Extents extents) const;
  Answer pose(Trial& trial);
};

/// X = A⁻¹
struct Inversion {
  static constexpr std::string_view name = "invert";
  runtime::Operand a, x;

  Type type() const { return x.type; }
  Extents extents() const;
  Inversion resized(const Extents& extents) const;
  Answer pose(Trial& trial);
};

/// X, which is near A⁻¹, becomes A⁻¹.
struct Refinement {
  static constexpr std::string_view name = "refine";
  runtime::Operand a, x;

  Type type() const { return x.type; }
  Extents extents() const { return Inversion{a, x}.extents(); }
  Refinement resized(const Extents& extents) const;
  Answer pose(Trial& trial);
};

/// X = A⁻¹·B
struct Solution {
  static constexpr std::string_view name = "solve";
  runtime::Operand a, b, x;

  Type type() const { return x.type; }
  Extents extents() const;
  Solution resized(const Extents& extents) const;
  Answer pose(Trial& trial);
};

/// The singular values of an A that is at least as tall as it is wide.
struct Spectrum {
  static constexpr std::string_view name = "singular_values";
  runtime::Operand a, values;

  Type type() const { return a.type; }
  Extents extents() const;
  Spectrum resized(const Extents& extents) const;
  Answer pose(Trial& trial);
};

struct Copy {
  static constexpr std::string_view name = "copy";
  runtime::Operand from, to;

  Type type() const { return to.type; }
  Extents extents() const;
  Copy resized(const Extents& extents) const;
  Answer pose(Trial& trial);
};

struct Fill {
  static constexpr std::string_view name = "fill";
  Scalar diagonal, elsewhere;
  runtime::Operand a;

  Type type() const { return a.type; }
  Extents extents() const;
  Fill resized(const Extents& extents) const;
  Answer pose(Trial& trial);
};

}  // namespace cltile::fallback
