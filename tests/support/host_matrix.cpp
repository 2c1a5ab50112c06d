#include "tests/support/host_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <ostream>

namespace cltile::test {
namespace {

// Without the checks for infinities that make the standard operator slow.
Number times(Number x, Number y) {
  if (x.imag() == 0 && y.imag() == 0) return x.real() * y.real();
  return {x.real() * y.real() - x.imag() * y.imag(), x.real() * y.imag() + x.imag() * y.real()};
}

// Applies I - 2·v·vᴴ/|v|² to the columns of `a`. Rows above `first` are left alone.
void reflect(const std::vector<Number>& v, std::size_t first, HostMatrix& a) {
  long double square = 0;
  for (std::size_t i = first; i < a.rows(); ++i) square += std::norm(v[i]);
  if (square == 0) return;
  std::vector<Number> dots(a.cols());
  for (std::size_t i = first; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < a.cols(); ++j) dots[j] += times(conj(v[i]), a(i, j));
  }
  for (std::size_t i = first; i < a.rows(); ++i) {
    const Number factor = v[i] * (2 / square);
    for (std::size_t j = 0; j < a.cols(); ++j) a(i, j) -= times(factor, dots[j]);
  }
}

HostMatrix random_unitary(Random& random, Type type, std::size_t n) {
  HostMatrix q = identity(n);
  for (std::size_t first = 0; first < n; ++first) {
    const HostMatrix v = random_matrix(random, type, n, 1);
    reflect({v.begin(), v.end()}, first, q);
  }
  return q;
}

}  // namespace

HostMatrix::HostMatrix(std::initializer_list<std::initializer_list<Number>> rows)
    : rows_(rows.size()), cols_(rows.begin()->size()) {
  for (const auto& row : rows) elements_.insert(elements_.end(), row);
}

HostMatrix operator*(const HostMatrix& a, const HostMatrix& b) {
  HostMatrix c(a.rows(), b.cols());
  const HostMatrix columns = transposed(b);
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < b.cols(); ++j) {
      Number sum = 0;
      for (std::size_t p = 0; p < a.cols(); ++p) sum += times(a(i, p), columns(j, p));
      c(i, j) = sum;
    }
  }
  return c;
}

HostMatrix operator*(Number factor, HostMatrix a) {
  for (Number& x : a) x = times(factor, x);
  return a;
}

HostMatrix operator+(HostMatrix a, const HostMatrix& b) {
  std::transform(a.begin(), a.end(), b.begin(), a.begin(), std::plus{});
  return a;
}

HostMatrix operator-(const HostMatrix& a, const HostMatrix& b) { return a + Number(-1) * b; }

std::ostream& operator<<(std::ostream& out, const HostMatrix& a) {
  constexpr std::size_t shown = 8;
  out << a.rows() << "×" << a.cols();
  for (std::size_t i = 0; i < std::min(a.rows(), shown); ++i) {
    out << '\n';
    for (std::size_t j = 0; j < std::min(a.cols(), shown); ++j) out << ' ' << a(i, j);
  }
  return out;
}

HostMatrix identity(std::size_t n) {
  HostMatrix a(n, n);
  for (std::size_t i = 0; i < n; ++i) a(i, i) = 1;
  return a;
}

HostMatrix transposed(const HostMatrix& a) {
  HostMatrix flipped(a.cols(), a.rows());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < a.cols(); ++j) flipped(j, i) = a(i, j);
  }
  return flipped;
}

HostMatrix conjugated(HostMatrix a) {
  for (Number& x : a) x = conj(x);
  return a;
}

HostMatrix absolute(HostMatrix a) {
  for (Number& x : a) x = std::sqrt(std::norm(x));
  return a;
}

HostMatrix rounded(HostMatrix a, Type type) {
  const auto round = [&](long double part) -> long double {
    if (type == Type::float16) return static_cast<float>(Half(static_cast<double>(part)));
    if (real_type(type) == Type::float32) return static_cast<float>(part);
    return static_cast<double>(part);
  };
  for (Number& x : a) x = {round(x.real()), is_complex(type) ? round(x.imag()) : 0};
  return a;
}

HostMatrix inverse_of(HostMatrix a) {
  const std::size_t n = a.rows();
  HostMatrix x = identity(n);
  for (std::size_t k = 0; k < n; ++k) {
    std::vector<Number> v(n);
    long double square = 0;
    for (std::size_t i = k; i < n; ++i) square += std::norm(v[i] = a(i, k));
    v[k] += std::sqrt(square) * (v[k] == Number(0) ? Number(1) : v[k] / std::abs(v[k]));
    reflect(v, k, a);
    reflect(v, k, x);
  }
  for (std::size_t k = n; k-- > 0;) {
    for (std::size_t j = 0; j < n; ++j) x(k, j) /= a(k, k);
    for (std::size_t i = 0; i < k; ++i) {
      for (std::size_t j = 0; j < n; ++j) x(i, j) -= times(a(i, k), x(k, j));
    }
  }
  return x;
}

namespace {

long double wide_norm(const HostMatrix& a) {
  const HostMatrix sums = HostMatrix(1, a.rows(), 1) * absolute(a);
  long double largest = 0;
  for (const Number sum : sums) {
    if (std::isnan(sum.real()) || sum.real() > largest) largest = sum.real();
  }
  return largest;
}

}  // namespace

double norm(const HostMatrix& a) { return static_cast<double>(wide_norm(a)); }

double relative_error(const HostMatrix& actual, const HostMatrix& expected) {
  return static_cast<double>(wide_norm(actual - expected) / wide_norm(expected));
}

HostMatrix random_matrix(Random& random, Type type, std::size_t rows, std::size_t cols) {
  std::uniform_real_distribution<double> part(-1, 1);
  HostMatrix a(rows, cols);
  for (Number& x : a) x = {part(random), part(random)};
  return rounded(std::move(a), type);
}

HostMatrix conditioned_matrix(Random& random, Type type, std::size_t n, double condition,
                              bool positive_definite) {
  HostMatrix u = random_unitary(random, type, n);
  const HostMatrix v = positive_definite ? u : random_unitary(random, type, n);
  for (std::size_t j = 1; j < n; ++j) {
    const long double value =
        std::pow(static_cast<long double>(condition),
                 -static_cast<long double>(j) / static_cast<long double>(n - 1));
    for (std::size_t i = 0; i < n; ++i) u(i, j) *= value;
  }
  return rounded(u * conjugated(transposed(v)), type);
}

}  // namespace cltile::test
