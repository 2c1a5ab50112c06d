// One job to time: an operation, a type, a shape and where its operands lie.
#pragma once

#include <cltile/types.hpp>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cltile::benchmark {

struct Operation;

using Sizes = std::vector<std::size_t>;

/// The kinds of case that code singles out. Operations name further ones.
namespace kinds {
inline constexpr std::string_view square = "square";
inline constexpr std::string_view covariance = "covariance";
inline constexpr std::string_view batch = "batch";
inline constexpr std::string_view tiny = "tiny";
inline constexpr std::string_view padded = "padded";
inline constexpr std::string_view strided = "strided";
inline constexpr std::string_view random = "random";
inline constexpr std::string_view custom = "custom";
inline constexpr std::string_view cold = "cold";
}  // namespace kinds

struct Case {
  const Operation* operation = nullptr;
  std::string_view kind = kinds::custom;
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
  double flops() const;
  /// "8x8x8", or with the batch and stride "8x8x8/batch=100/stride=16".
  std::string shape() const;
  /// "gemm/float/square/64x64x64/rrr"
  std::string name() const;

  friend bool operator==(const Case&, const Case&) = default;
};

}  // namespace cltile::benchmark
