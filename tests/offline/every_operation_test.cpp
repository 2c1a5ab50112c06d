// compile_test.cpp runs this in a process that has only a bundle to take its programs from.
#include "tests/support/products.hpp"

namespace cltile::test {
namespace {

constexpr Type bundled_type = Type::float32;

void expect_products_work(Random& random) {
  constexpr std::size_t shapes[][4] = {
      {70, 80, 90, 1}, {3, 3, 3, 50}, {200, 1, 300, 1}, {1, 200, 300, 1}, {8, 8, 40000, 1}};
  for (const auto& [m, n, k, batch] : shapes) {
    for (int placement = 0; placement < 4; ++placement) {
      EXPECT_TRUE(product_is_right(random, random_product(random, bundled_type, m, n, k, batch)));
    }
  }
}

void expect_updates_and_copies_work(Random& random, std::size_t n) {
  const Context& context = shared_context();
  const HostMatrix x = random_matrix(random, bundled_type, n, 1);
  const DeviceMatrix vector(bundled_type, x);
  const DeviceMatrix a(bundled_type, HostMatrix(n, n, 7));
  const DeviceMatrix b(bundled_type, HostMatrix(n, n), {.layout = row_major});
  set_identity(context, a);
  rank1_update(context, 1, vector, vector, a);
  symmetric_rank1_update(context, 1, vector, a, Triangle::upper);
  hermitian_rank1_update(context, -1, vector, a, Triangle::upper);
  copy(context, a, b);
  EXPECT_LT(relative_error(b.read(), identity(n) + x * transposed(x)), 16 * epsilon(bundled_type));
}

void expect_covariances_work(Random& random, std::size_t n) {
  const Context& context = shared_context();
  const HostMatrix values = random_matrix(random, bundled_type, n, 300);
  const DeviceMatrix x(bundled_type, values), gram(bundled_type, HostMatrix(n, n));
  const DeviceMatrix dots(bundled_type, HostMatrix(n, 1)), inverse(bundled_type, identity(n));
  gemm(context, 1, x, x.transposed(), 0, gram);
  row_dots(context, x, x, dots);
  add(context, 1, gram.diagonal(), -1, dots, dots);
  EXPECT_LT(norm(dots.read()), 300 * norm(gram.read()) * epsilon(bundled_type));
  update_inverse(context, 1, x.column(0), x.column(0), 1, inverse);
  update_inverse(context, -1, x.column(0), x.column(0), 1, inverse);
  EXPECT_LT(relative_error(inverse.read(), identity(n)), 1e-3);
}

void expect_inverses_and_solutions_work(Random& random, std::size_t n, std::size_t batch) {
  constexpr double condition = 10;
  const double bound = 8 * condition * static_cast<double>(n) * epsilon(bundled_type);
  const HostMatrix matrix = conditioned_matrix(random, bundled_type, n, condition);
  const HostMatrix expected = inverse_of(matrix);
  const DeviceMatrix a(bundled_type, std::vector(batch, matrix));
  for (const bool refine : {false, true}) {
    const DeviceMatrix inverse(bundled_type, std::vector(batch, HostMatrix(n, n)));
    invert_batch(shared_context(), a, inverse, {.refine = refine});
    EXPECT_LT(relative_error(inverse.read(), expected), bound) << n;
  }
  const HostMatrix b = random_matrix(random, bundled_type, n, 3);
  const DeviceMatrix x(bundled_type, std::vector(batch, HostMatrix(n, 3)));
  solve_batch(shared_context(), a, DeviceMatrix(bundled_type, b), x);
  EXPECT_LT(relative_error(x.read(), expected * b), bound) << n;
}

// Their squares sum to those of the elements.
void expect_singular_values_work(Random& random, std::size_t rows, std::size_t cols) {
  const HostMatrix a = random_matrix(random, bundled_type, rows, cols);
  double expected = 0;
  for (const Number element : a) expected += static_cast<double>(std::norm(element));
  double actual = 0;
  for (const double value : singular_values(shared_context(), DeviceMatrix(bundled_type, a))) {
    actual += value * value;
  }
  EXPECT_NEAR(actual / expected, 1, 16 * static_cast<double>(rows) * epsilon(bundled_type));
}

TEST(EveryOperation, SlowIsRight) {
  Random random(1);
  expect_products_work(random);
  for (const std::size_t n : {3, 40, 200}) {
    expect_updates_and_copies_work(random, n);
    expect_covariances_work(random, n);
    expect_inverses_and_solutions_work(random, n, n == 3 ? 64 : 1);
    expect_singular_values_work(random, 2 * n, n);
  }
}

}  // namespace
}  // namespace cltile::test
