// A batch in which each product has its own offsets, alpha and beta.
#pragma once

#include <cltile/operations.hpp>

#include <functional>

namespace cltile::drop_in {

struct Product {
  Scalar alpha;
  View a, b;
  Scalar beta;
  View c;
};

/// Enqueues products 0 to `count` - 1, with one gemm for each run of them that lies at even steps
/// and shares its alpha and beta. A refusal comes before any of them.
Event gemm_each(const Context& context, std::size_t count,
                const std::function<Product(std::size_t)>& product, const WaitList& after);

}  // namespace cltile::drop_in
