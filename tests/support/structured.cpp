#include "tests/support/structured.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "tests/support/oracle.hpp"

namespace cltile::test {
namespace {

long double uniform(Random& random, long double low, long double high) {
  return low + (high - low) * std::uniform_real_distribution<double>()(random);
}

long double integer_up_to(Random& random, int largest) {
  return std::uniform_int_distribution(-largest, largest)(random);
}

template <class Entry>
HostMatrix tabulated(std::size_t rows, std::size_t cols, const Entry& entry) {
  HostMatrix a(rows, cols);
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < cols; ++j) a(i, j) = entry(i, j);
  }
  return a;
}

// By elimination without division, modulo a prime. A determinant of zero there is zero in the
// integers too, unless it is a multiple of the prime.
bool is_singular_modulo(const HostMatrix& integers, std::int64_t prime) {
  const std::size_t n = integers.rows();
  std::vector<std::vector<std::int64_t>> rows(n);
  for (std::size_t i = 0; i < n * n; ++i)
    rows[i / n].push_back(std::llround(integers(i / n, i % n).real()));
  for (std::size_t k = 0; k < n; ++k) {
    const auto first = rows.begin() + static_cast<std::ptrdiff_t>(k);
    const auto pivot =
        std::find_if(first, rows.end(), [&](const auto& row) { return row[k] != 0; });
    if (pivot == rows.end()) return true;
    std::iter_swap(first, pivot);
    for (std::size_t i = k + 1; i < n; ++i) {
      for (std::size_t j = n; j-- > k;)
        rows[i][j] = (rows[i][j] * rows[k][k] - rows[k][j] * rows[i][k]) % prime;
    }
  }
  return false;
}

HostMatrix of_any_rank(Random& random, std::size_t n) {
  const std::size_t rank = 1 + random() % n;
  const int largest = std::array{1, 3, 9, 30}[random() % 4];
  const auto factor = [&](auto, auto) { return integer_up_to(random, largest); };
  const HostMatrix left = tabulated(n, rank, factor);
  return left * (rank == n ? identity(n) : tabulated(rank, n, factor));
}

HostMatrix with_repeated_rows(Random& random, std::size_t n) {
  HostMatrix a = tabulated(n, n, [&](auto, auto) { return integer_up_to(random, 9); });
  const std::size_t source = random() % n;
  for (std::size_t i = 0; i < n; ++i) {
    const bool repeats = random() % 2 == 0;
    for (std::size_t j = 0; repeats && j < n; ++j) a(i, j) = a(source, j);
  }
  return a;
}

HostMatrix sparse_integers(Random& random, std::size_t n) {
  const int largest = random() % 2 == 0 ? 3 : 999;
  const std::size_t shift = random() % n;
  return tabulated(n, n, [&](std::size_t i, std::size_t j) {
    return (i + shift) % n == j || random() % (2 * n) < 3 ? integer_up_to(random, largest) : 0;
  });
}

HostMatrix triangular(Random& random, std::size_t n) {
  return tabulated(
      n, n, [&](std::size_t i, std::size_t j) { return i <= j ? uniform(random, -1, 1) : 0; });
}

HostMatrix graded(Random& random, std::size_t n) {
  const long double fall = uniform(random, 0, 20) / static_cast<long double>(n);
  return tabulated(n, n, [&](std::size_t i, std::size_t j) {
    return uniform(random, -1, 1) * std::exp(-fall * static_cast<long double>(std::max(i, j)));
  });
}

HostMatrix kahan(Random& random, std::size_t n) {
  const long double angle = uniform(random, 0.1L, 1.5L);
  return tabulated(n, n, [&](std::size_t i, std::size_t j) {
    return std::pow(std::sin(angle), static_cast<int>(i)) * (i == j  ? 1
                                                             : i < j ? -std::cos(angle)
                                                                     : 0);
  });
}

HostMatrix random_vandermonde(Random& random, std::size_t n) {
  std::vector<long double> nodes;
  const long double low = integer_up_to(random, 1);
  while (nodes.size() < n) nodes.push_back(uniform(random, low, low + 2));
  return vandermonde(nodes);
}

HostMatrix shifted_hilbert(Random& random, std::size_t n) {
  const long double shift = uniform(random, 0.01L, 3);
  return tabulated(n, n, [&](std::size_t i, std::size_t j) {
    return 1 / (static_cast<long double>(i + j) + shift);
  });
}

HostMatrix perturbed_wilkinson(Random& random, std::size_t n) {
  HostMatrix a = wilkinson(n);
  const long double spread = random() % 2 == 0 ? 0 : 0.2L;
  for (Number& x : a) x *= x.real() < 0 ? 1 - uniform(random, 0, spread) : 1;
  return a;
}

HostMatrix random_kernel(Random& random, std::size_t n) {
  const long double width = std::exp(uniform(random, -3, 5));
  return gaussian_kernel(random, n, width, std::exp(uniform(random, -25, -2)));
}

HostMatrix ill_conditioned(Random& random, std::size_t n) {
  const double condition = std::exp(static_cast<double>(uniform(random, 0, 38)));
  return conditioned_matrix(random, Type::float64, n, condition, random() % 2 == 0);
}

struct Kind {
  const char* name;
  HostMatrix (*make)(Random&, std::size_t);
  bool has_integers = false;
};

constexpr Kind kinds[] = {{"integers of any rank", of_any_rank, true},
                          {"integers of any rank", of_any_rank, true},
                          {"repeated rows", with_repeated_rows, true},
                          {"sparse", sparse_integers, true},
                          {"sparse", sparse_integers, true},
                          {"triangular", triangular},
                          {"graded", graded},
                          {"Kahan", kahan},
                          {"Vandermonde", random_vandermonde},
                          {"Hilbert", shifted_hilbert},
                          {"Wilkinson", perturbed_wilkinson},
                          {"kernel", random_kernel},
                          {"ill-conditioned", ill_conditioned}};

}  // namespace

HostMatrix hilbert(std::size_t n) {
  return tabulated(n, n, [](std::size_t i, std::size_t j) {
    return 1.0L / static_cast<long double>(i + j + 1);
  });
}

HostMatrix wilkinson(std::size_t n) {
  return tabulated(n, n, [&](std::size_t i, std::size_t j) {
    return i == j || j == n - 1 ? 1.0L : i > j ? -1 : 0;
  });
}

HostMatrix vandermonde(const std::vector<long double>& nodes) {
  return tabulated(nodes.size(), nodes.size(), [&](std::size_t i, std::size_t j) {
    return std::pow(nodes[i], static_cast<int>(j));
  });
}

HostMatrix gaussian_kernel(Random& random, std::size_t n, long double width, long double ridge) {
  const HostMatrix points = tabulated(n, 3, [&](auto, auto) { return uniform(random, 0, 1); });
  return tabulated(n, n, [&](std::size_t i, std::size_t j) {
    long double square = 0;
    for (std::size_t k = 0; k < 3; ++k) square += std::norm(points(i, k) - points(j, k));
    return std::exp(-square / width) + (i == j ? ridge : 0);
  });
}

Structured structured_matrix(Random& random, Type type, std::size_t n) {
  for (;;) {
    const Kind& kind = kinds[random() % std::size(kinds)];
    HostMatrix a = kind.make(random, n);
    if (random() % 3 == 0) a = transposed(a);
    const bool is_singular =
        kind.has_integers && is_singular_modulo(a, 2147483647) && is_singular_modulo(a, 1000000007);
    // Whole rows take Gaussian integers, which keeps the rank.
    for (std::size_t i = 0; i < n && is_complex(type); ++i) {
      const Number factor = std::array<Number, 4>{{{1, 0}, {0, 1}, {1, -1}, {2, 1}}}[random() % 4];
      for (std::size_t j = 0; j < n; ++j) a(i, j) *= factor;
    }
    a = rounded(a, type);
    if (is_singular) return {kind.name, a, {}};
    // The oracle has its limit too.
    const HostMatrix inverse = inverse_of(a);
    if (norm(a) * norm(inverse) < 1e17)
      return {kind.name, a, true_solution(a, inverse, identity(n))};
  }
}

}  // namespace cltile::test
