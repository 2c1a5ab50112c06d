// One job to time: an operation, a type, a shape and where its operands lie.
#pragma once

#include <cltile/types.hpp>
#include <cstddef>
#include <string>
#include <vector>

namespace cltile::benchmark {

struct Operation;

using Sizes = std::vector<std::size_t>;

/// The kinds of case that code singles out. Operations name further ones.
namespace kinds {
inline constexpr const char* square = "square";
inline constexpr const char* covariance = "covariance";
inline constexpr const char* batch = "batch";
inline constexpr const char* tiny = "tiny";
inline constexpr const char* padded = "padded";
inline constexpr const char* strided = "strided";
inline constexpr const char* random = "random";
inline constexpr const char* custom = "custom";
inline constexpr const char* cold = "cold";
}  // namespace kinds

struct Case {
  const Operation* operation = nullptr;
  std::string kind = kinds::custom;
  Type type = Type::float32;
  Sizes sizes{};
  /// A letter for each matrix: r for row-major, c for column-major.
  std::string layouts{};
  std::size_t batch = 1;
  /// Every matrix's leading dimension, or every vector's increment. Zero packs them tightly.
  std::size_t stride = 0;

  Layout layout(std::size_t matrix) const {
    return layouts.at(matrix) == 'r' ? row_major : col_major;
  }
  bool is_square() const;
  /// Whether it is a listed square or one of the user's own shapes.
  bool is_plain() const { return kind == kinds::square || kind == kinds::custom; }
  double flops() const;
  /// "8x8x8", or with the batch and stride "8x8x8/batch=100/stride=16".
  std::string shape() const;
  /// "gemm/float/square/64x64x64/rrr"
  std::string name() const;

  friend bool operator==(const Case&, const Case&) = default;
};

}  // namespace cltile::benchmark
