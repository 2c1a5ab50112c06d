#include "tests/support/products.hpp"

#include <limits>

namespace cltile::test {

ProductCase random_product(Random& random, Type type, std::size_t m, std::size_t n, std::size_t k,
                           std::size_t batch) {
  const double imaginary = is_complex(type) ? 0.75 : 0;
  const std::array<Scalar, 3> alphas{1, -1, Scalar(1.25, imaginary)};
  const std::array<Scalar, 3> betas{0, 1, Scalar(-0.5, imaginary)};
  return {type,
          m,
          n,
          k,
          batch,
          random_placement(random, true),
          random_placement(random, true),
          random_placement(random, false),
          alphas[random() % alphas.size()],
          betas[random() % betas.size()]};
}

testing::AssertionResult product_is_right(Random& random, const ProductCase& product,
                                          const Context& context) {
  const Type type = product.type;
  const auto draw = [&](std::size_t rows, std::size_t cols) {
    std::vector<HostMatrix> batch;
    while (batch.size() < product.batch) batch.push_back(random_matrix(random, type, rows, cols));
    return batch;
  };
  const auto a = draw(product.m, product.k);
  const auto b = draw(product.k, product.n);
  const auto c = draw(product.m, product.n);
  const HostMatrix unread(product.m, product.n, std::numeric_limits<long double>::quiet_NaN());
  const DeviceMatrix left(type, a, product.a, context);
  const DeviceMatrix right(type, b, product.b, context);
  const DeviceMatrix result(type, product.beta == 0 ? std::vector(product.batch, unread) : c,
                            product.c, context);
  gemm(context, product.alpha, left, right, product.beta, result);

  const Number alpha(product.alpha.re, product.alpha.im);
  const Number beta(product.beta.re, product.beta.im);
  const bool is_half = type == Type::float16;  // which sums in float, and is rounded once
  const double growth = (is_complex(type) ? 3.0 : 1.0) * static_cast<double>(product.k + 4) *
                        epsilon(is_half ? Type::float32 : type, context);
  const auto actual = result.read_batch();
  for (std::size_t item = 0; item < product.batch; ++item) {
    const HostMatrix expected = alpha * (a[item] * b[item]) + beta * c[item];
    HostMatrix bound =
        Number(growth) * (absolute(alpha * a[item]) * absolute(b[item]) + absolute(beta * c[item]));
    if (is_half) {
      bound = bound + Number(epsilon(type, context)) * absolute(expected) +
              HostMatrix(product.m, product.n, 0x1p-24);
    }
    if (auto within = is_within(actual[item], expected, bound); !within) {
      return within << " in matrix " << item << " of " << alpha << " · (" << describe(left)
                    << ") · (" << describe(right) << ") + " << beta << " · (" << describe(result)
                    << ")";
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace cltile::test
