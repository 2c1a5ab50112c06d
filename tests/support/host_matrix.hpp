// Matrices on the host, in more precision than any device type, and oracles on them.
#pragma once

#include <cltile/types.hpp>
#include <complex>
#include <cstddef>
#include <initializer_list>
#include <random>
#include <vector>

namespace cltile::test {

using Number = std::complex<long double>;
using Random = std::mt19937_64;

class HostMatrix {
 public:
  HostMatrix(std::size_t rows, std::size_t cols, Number value = 0)
      : rows_(rows), cols_(cols), elements_(rows * cols, value) {}
  /// By rows.
  HostMatrix(std::initializer_list<std::initializer_list<Number>> rows);

  std::size_t rows() const { return rows_; }
  std::size_t cols() const { return cols_; }
  Number& operator()(std::size_t row, std::size_t col) { return elements_[row * cols_ + col]; }
  Number operator()(std::size_t row, std::size_t col) const { return elements_[row * cols_ + col]; }
  /// By rows.
  auto begin() { return elements_.begin(); }
  auto end() { return elements_.end(); }
  auto begin() const { return elements_.begin(); }
  auto end() const { return elements_.end(); }

  friend bool operator==(const HostMatrix&, const HostMatrix&) = default;

 private:
  std::size_t rows_;
  std::size_t cols_;
  std::vector<Number> elements_;
};

HostMatrix operator*(const HostMatrix& a, const HostMatrix& b);
HostMatrix operator*(Number factor, HostMatrix a);
HostMatrix operator+(HostMatrix a, const HostMatrix& b);
HostMatrix operator-(const HostMatrix& a, const HostMatrix& b);
std::ostream& operator<<(std::ostream& out, const HostMatrix& a);

HostMatrix identity(std::size_t n);
HostMatrix transposed(const HostMatrix& a);
HostMatrix conjugated(HostMatrix a);
HostMatrix absolute(HostMatrix a);
/// Each element as `type` would store it.
HostMatrix rounded(HostMatrix a, Type type);
/// By Householder QR, which shares nothing with the elimination under test.
HostMatrix inverse_of(HostMatrix a);

/// The 1-norm. NaN if any element is.
double norm(const HostMatrix& a);
double relative_error(const HostMatrix& actual, const HostMatrix& expected);

/// Parts drawn evenly from -1 to 1, and rounded to `type`.
HostMatrix random_matrix(Random& random, Type type, std::size_t rows, std::size_t cols);
/// U·S·Vᴴ with singular values falling evenly in the logarithm from 1 to 1/condition, rounded to
/// `type`. V is U for a positive definite one.
HostMatrix conditioned_matrix(Random& random, Type type, std::size_t n, double condition,
                              bool positive_definite = false);

}  // namespace cltile::test
