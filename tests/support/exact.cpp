#include "tests/support/exact.hpp"

#include <algorithm>

namespace cltile::test {
namespace {

HostMatrix seeded_integers(std::size_t seed, Type type, std::size_t rows, std::size_t cols) {
  Random random(seed);
  return integer_matrix(random, type, rows, cols);
}

// Vectors with any increment, either conjugation, and one for the batch or one for each matrix.
class RandomVectors {
 public:
  RandomVectors(Random& random, Type type, std::size_t size, std::size_t batch,
                const Context& context)
      : values_(integer_batch(random, type, size, 1, random() % 3 == 0 ? 1 : batch)),
        is_reversed_(random() % 3 == 0),
        stored_(type, in_address_order(), placement(random), context) {}

  Number operator()(std::size_t item, std::size_t index) const {
    return values_[item % values_.size()](index, 0);
  }
  View view() const {
    const auto inc = static_cast<std::ptrdiff_t>(stored_.ld());
    return cltile_vector{stored_.buffer(),
                         static_cast<cltile_type>(stored_.type()),
                         stored_.rows(),
                         stored_.offset(),
                         is_reversed_ ? -inc : inc,
                         stored_.batch(),
                         stored_.batch_stride(),
                         stored_.is_conjugated() ? 1 : 0};
  }

 private:
  static Placement placement(Random& random) {
    Placement drawn = random_placement(random, true);
    drawn.layout = row_major;
    return drawn;
  }
  std::vector<HostMatrix> in_address_order() const {
    std::vector<HostMatrix> stored = values_;
    if (!is_reversed_) return stored;
    for (HostMatrix& vector : stored) std::ranges::reverse(vector);
    return stored;
  }

  std::vector<HostMatrix> values_;
  bool is_reversed_;
  DeviceMatrix stored_;
};

}  // namespace

HostMatrix integer_matrix(Random& random, Type type, std::size_t rows, std::size_t cols,
                          int largest) {
  std::uniform_int_distribution<int> part(-largest, largest);
  HostMatrix a(rows, cols);
  for (Number& x : a) {
    x.real(part(random));
    if (is_complex(type)) x.imag(part(random));
  }
  return a;
}

std::vector<HostMatrix> integer_batch(Random& random, Type type, std::size_t rows, std::size_t cols,
                                      std::size_t batch) {
  std::vector<HostMatrix> matrices;
  while (matrices.size() < batch) matrices.push_back(integer_matrix(random, type, rows, cols, 9));
  return matrices;
}

ExactProduct::ExactProduct(const Context& context, std::size_t m, std::size_t n, std::size_t k,
                           Type type)
    : host_a(seeded_integers(1, type, m, k)),
      host_b(seeded_integers(2, type, k, n)),
      host_c(seeded_integers(3, type, m, n)),
      expected(rounded(Number(2) * (host_a * host_b) - host_c, type)),
      a(type, host_a, {}, context),
      b(type, host_b, {}, context),
      c(type, host_c, {}, context) {}

Event ExactProduct::enqueue(const Context& context, const WaitList& after) const {
  return gemm(context, 2, a, b, -1, c, after);
}

testing::AssertionResult update_is_exact(Random& random, UpdateKind kind, Type type, std::size_t m,
                                         std::size_t n, std::size_t batch, const Context& context) {
  const bool is_general = kind == UpdateKind::general;
  const bool is_hermitian = kind == UpdateKind::hermitian;
  const Number alpha(-2, is_complex(type) && !is_hermitian ? 1 : 0);
  const Triangle triangle = random() % 2 == 0 ? Triangle::upper : Triangle::lower;
  const RandomVectors x(random, type, m, batch, context);
  const RandomVectors y = is_general ? RandomVectors(random, type, n, batch, context) : x;
  std::vector<HostMatrix> expected = integer_batch(random, type, m, n, batch);
  const DeviceMatrix a(type, expected, random_placement(random, false), context);

  const Scalar factor(static_cast<double>(alpha.real()), static_cast<double>(alpha.imag()));
  if (is_general) {
    rank1_update(context, factor, x.view(), y.view(), a);
  } else if (is_hermitian) {
    hermitian_rank1_update(context, factor.re, x.view(), a, triangle);
  } else {
    symmetric_rank1_update(context, factor, x.view(), a, triangle);
  }

  const std::vector<HostMatrix> actual = a.read_batch();
  for (std::size_t item = 0; item < batch; ++item) {
    for (std::size_t i = 0; i < m; ++i) {
      for (std::size_t j = 0; j < n; ++j) {
        if (!is_general && (triangle == Triangle::upper ? i > j : i < j)) continue;
        Number& element = expected[item](i, j);
        element += alpha * x(item, i) * (is_hermitian ? conj(y(item, j)) : y(item, j));
        if (is_hermitian && i == j) element.imag(0);
      }
    }
    if (auto exact = is_within(actual[item], expected[item], HostMatrix(m, n)); !exact) {
      return exact << " in matrix " << item << " of (" << describe(a) << ") + ("
                   << describe(x.view()) << ") · (" << describe(y.view()) << ")";
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace cltile::test
