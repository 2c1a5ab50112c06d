#include "tests/support/oracle.hpp"

#include <algorithm>
#include <limits>

namespace cltile::test {
namespace {

// A sum of products in twice long double's digits.
class LongSum {
 public:
  void add(long double x, long double y) {
    const auto [x_high, x_low] = halves(x);
    const auto [y_high, y_low] = halves(y);
    for (const long double term : {x_high * y_high, x_high * y_low, x_low * y_high}) {
      const long double sum = value_ + term;
      const long double taken = sum - value_;
      rest_ += (value_ - (sum - taken)) + (term - taken);
      value_ = sum;
    }
    rest_ += x_low * y_low;
  }
  long double total() const { return value_ + rest_; }

 private:
  static std::pair<long double, long double> halves(long double x) {
    constexpr int bits = (std::numeric_limits<long double>::digits + 1) / 2;
    const long double spread = x * static_cast<long double>((std::uint64_t{1} << bits) + 1);
    const long double high = spread - (spread - x);
    return {high, x - high};
  }

  long double value_ = 0;
  long double rest_ = 0;
};

// B - A·X
HostMatrix exact_residual(const HostMatrix& a, const HostMatrix& x, HostMatrix residual) {
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < x.cols(); ++j) {
      LongSum re;
      LongSum im;
      re.add(1, residual(i, j).real());
      im.add(1, residual(i, j).imag());
      for (std::size_t k = 0; k < a.rows(); ++k) {
        const Number left = -a(i, k);
        const Number right = x(k, j);
        re.add(left.real(), right.real());
        if (left.imag() == 0 && right.imag() == 0) continue;
        re.add(-left.imag(), right.imag());
        im.add(left.real(), right.imag());
        im.add(left.imag(), right.real());
      }
      residual(i, j) = {re.total(), im.total()};
    }
  }
  return residual;
}

}  // namespace

HostMatrix true_solution(const HostMatrix& a, const HostMatrix& inverse, const HostMatrix& b) {
  HostMatrix x = inverse * b;
  for (int step = 0; step < 8; ++step) {
    const HostMatrix correction = inverse * exact_residual(a, x, b);
    x = x + correction;
    // Entry by entry, because the caller may scale them apart.
    const auto is_settled = [least = 1e-40L * norm(x)](Number change, Number entry) {
      return std::norm(change) <= 1e-36L * std::norm(entry) + least * least;
    };
    if (std::equal(correction.begin(), correction.end(), x.begin(), is_settled)) break;
  }
  return x;
}

HostMatrix true_inverse(const HostMatrix& a) {
  return true_solution(a, inverse_of(a), identity(a.rows()));
}

HostMatrix scaled(HostMatrix a, const std::vector<long double>& rows,
                  const std::vector<long double>& cols) {
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < a.cols(); ++j) a(i, j) *= rows.at(i) * cols.at(j);
  }
  return a;
}

}  // namespace cltile::test
