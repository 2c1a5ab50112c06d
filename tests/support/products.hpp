// One product on random data, checked against the long double oracle.
#pragma once

#include "tests/support/device_matrix.hpp"

namespace cltile::test {

struct ProductCase {
  Type type = Type::float32;
  std::size_t m = 1, n = 1, k = 1, batch = 1;
  Placement a{}, b{}, c{};
  Scalar alpha = 1;
  Scalar beta = 0;
};

/// These sizes, with random placements and scalars.
ProductCase random_product(Random& random, Type type, std::size_t m, std::size_t n, std::size_t k,
                           std::size_t batch = 1);

/// Each element must be within the rounding bound of its own dot product.
testing::AssertionResult product_is_right(Random& random, const ProductCase& product,
                                          const Context& context = shared_context());

}  // namespace cltile::test
