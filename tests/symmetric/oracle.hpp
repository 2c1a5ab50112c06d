// What the tests of this suite share.
#pragma once

#include <cltile/cltile.h>

#include <limits>

#include "tests/support/broken_kernels.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/exact.hpp"

namespace cltile::test {

inline constexpr Type in_float = Type::float32;
inline const Number not_a_number{std::numeric_limits<long double>::quiet_NaN()};

inline Number number_of(Scalar value) { return {value.re, value.im}; }

/// One of a few whole numbers, which include 0 and 1. Some are complex if the type is.
inline Scalar whole_scalar(Random& random, Type type) {
  const std::array<Scalar, 4> choices{0, 1, -2, Scalar(2, is_complex(type) ? -1 : 0)};
  return choices[random() % choices.size()];
}

inline cltile_vector c_vector(const View& column) {
  return cltile_vector_view(column.buffer(), static_cast<cltile_type>(column.type()),
                            column.rows());
}

/// The C interface on the queue of the shared context.
inline std::shared_ptr<cltile_context> c_context() {
  cltile_context* context = nullptr;
  EXPECT_EQ(cltile_context_create(shared_context().queue(), nullptr, &context), CLTILE_OK);
  return {context, cltile_context_destroy};
}

}  // namespace cltile::test
