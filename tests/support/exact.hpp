// Operations on small integers, whose results must be exact in every type.
#pragma once

#include "tests/support/device_matrix.hpp"

namespace cltile::test {

/// Parts drawn from -largest to largest.
HostMatrix integer_matrix(Random& random, Type type, std::size_t rows, std::size_t cols,
                          int largest = 3);
std::vector<HostMatrix> integer_batch(Random& random, Type type, std::size_t rows, std::size_t cols,
                                      std::size_t batch);

/// C = 2·A·B - C, with C's rows and columns and A's depth as given.
struct ExactProduct {
  ExactProduct(const Context& context, std::size_t m, std::size_t n, std::size_t k,
               Type type = Type::float32);
  Event enqueue(const Context& context, const WaitList& after = {}) const;

  HostMatrix host_a, host_b, host_c, expected;
  DeviceMatrix a, b, c;
};

enum class UpdateKind { general, symmetric, hermitian };

/// One rank-1 update of an m×n matrix, with random increments, placement, sharing and triangle.
testing::AssertionResult update_is_exact(Random& random, UpdateKind kind, Type type, std::size_t m,
                                         std::size_t n, std::size_t batch,
                                         const Context& context = shared_context());

}  // namespace cltile::test
