// Products that other libraries got wrong.
#include <limits>

#include "tests/support/errors.hpp"
#include "tests/support/exact.hpp"
#include "tests/support/raw_buffer.hpp"

namespace cltile::test {
namespace {

const Number not_a_number(std::numeric_limits<long double>::quiet_NaN());

class ProductCases : public testing::TestWithParam<Type> {
 protected:
  HostMatrix draw(std::size_t rows, std::size_t cols) {
    return integer_matrix(random, type, rows, cols);
  }

  const Context& context = shared_context();
  const Type type = GetParam();
  Random random{7};
};

TEST_P(ProductCases, EdgeBetaZeroIgnoresNaNInC) {
  const HostMatrix a = draw(19, 5);
  const HostMatrix b = draw(5, 7);
  const DeviceMatrix c(type, HostMatrix(19, 7, not_a_number));
  gemm(context, 2, DeviceMatrix(type, a), DeviceMatrix(type, b), 0, c);
  EXPECT_EQ(c.read(), Number(2) * (a * b));
}

TEST_P(ProductCases, EdgeAlphaZeroIgnoresNaNInAAndB) {
  const DeviceMatrix a(type, HostMatrix(6, 6, not_a_number));
  const HostMatrix old = draw(6, 6);
  for (const int beta : {-3, 1, 0}) {
    const DeviceMatrix c(type, beta == 0 ? HostMatrix(6, 6, not_a_number) : old, {.padding = 1});
    gemm(context, 0, a, a, beta, c);
    EXPECT_EQ(c.read(), Number(beta) * old);
  }
}

TEST_P(ProductCases, EdgeEmptySidesSucceed) {
  const HostMatrix old = draw(4, 3);
  const DeviceMatrix c(type, old, {.layout = row_major});
  const auto none = [&](std::size_t rows, std::size_t cols) {
    return View(nullptr, type, col_major, rows, cols);
  };
  const DeviceMatrix square(type, draw(3, 3));
  gemm(context, 1, none(4, 0), none(0, 3), 2, c);
  gemm(context, 1, none(0, 3), square, 2, c.block(0, 0, 0, 3)).wait();
  gemm(context, 1, square, none(3, 0), 2, c.block(0, 0, 3, 0)).wait();
  gemm(context, 1, square, square, 2, c.block(0, 0, 3, 3).batched(0)).wait();
  EXPECT_EQ(c.read(), Number(2) * old);
}

TEST_P(ProductCases, OperandsMayShareOneBuffer) {
  HostMatrix expected = draw(1, 34);
  const DeviceMatrix all(type, expected);
  const auto at = [&](std::size_t offset) {
    return View(all.buffer(), type, row_major, 3, 3, 3, offset);
  };
  gemm(context, 1, at(1), at(11), 0, at(23));
  for (std::size_t i = 0; i < 9; ++i) {
    expected(0, 23 + i) = 0;
    for (std::size_t p = 0; p < 3; ++p) {
      expected(0, 23 + i) += expected(0, 1 + i / 3 * 3 + p) * expected(0, 11 + 3 * p + i % 3);
    }
  }
  EXPECT_EQ(all.read(), expected);
}

TEST_P(ProductCases, AViewMayEndAtTheLastElement) {
  const HostMatrix a = draw(5, 24);
  const HostMatrix b = draw(24, 2);
  const DeviceMatrix exact(type, a, {.layout = row_major, .offset = 437});
  const DeviceMatrix right(type, b);
  const DeviceMatrix c(type, HostMatrix(5, 2));
  gemm(context, 1, exact, right, 0, c);
  EXPECT_EQ(c.read(), a * b);

  const DeviceMatrix one_short(type, HostMatrix(556, 1));
  const View too_long(one_short.buffer(), type, row_major, 5, 24, 24, 437);
  EXPECT_REFUSED(gemm(context, 1, too_long, right, 0, c),
                 "needs a buffer of 557 elements, but its buffer holds 556");
}

// Each size goes to its own corner of one large C, so that one read checks a whole depth.
TEST_P(ProductCases, EverySizeUpTo17) {
  constexpr std::size_t most = 17;
  const HostMatrix a = draw(most, most);
  const HostMatrix b = draw(most, most);
  const DeviceMatrix left(type, a);
  const DeviceMatrix right(type, b, {.layout = row_major});
  HostMatrix sums(most, most);
  for (std::size_t k = 1; k <= most; ++k) {
    for (std::size_t i = 0; i < most * most; ++i) {
      sums(i / most, i % most) += a(i / most, k - 1) * b(k - 1, i % most);
    }
    HostMatrix expected(most * (most + 3) / 2, most * (most + 3) / 2, 99);
    const DeviceMatrix c(type, expected);
    for (std::size_t m = 1, row = 0; m <= most; row += ++m) {
      for (std::size_t n = 1, col = 0; n <= most; col += ++n) {
        gemm(context, 1, left.block(0, 0, m, k), right.block(0, 0, k, n), 0,
             c.block(row, col, m, n));
        for (std::size_t i = 0; i < m * n; ++i) {
          expected(row + i / n, col + i % n) = sums(i / n, i % n);
        }
      }
    }
    ASSERT_TRUE(is_within(c.read(), expected, HostMatrix(c.rows(), c.cols()))) << "k = " << k;
  }
}

TEST_P(ProductCases, EdgeBuffersOfTheExactSize) {
  const ExactProduct product(context, 33, 17, 9, type);
  product.enqueue(context);
  EXPECT_EQ(product.c.read(), product.expected);
}

TEST_P(ProductCases, EdgeAnInputIsSharedByItsBatchSizeOrStride) {
  const HostMatrix a = draw(4, 5);
  const auto b = integer_batch(random, type, 5, 3, 6);
  const DeviceMatrix left(type, a);
  const DeviceMatrix right(type, b);
  for (const View& shared : {View(left), left.batched(6, 0)}) {
    const DeviceMatrix c(type, std::vector(6, HostMatrix(4, 3)));
    gemm(context, 1, shared, right, 0, c);
    const auto products = c.read_batch();
    for (std::size_t item = 0; item < 6; ++item) EXPECT_EQ(products[item], a * b[item]);
    EXPECT_REFUSED(gemm(context, 1, shared, right, 0, c.batched(6, 0)),
                   "is an output, but the matrices of its batch overlap");
  }
}

TEST_P(ProductCases, EdgeOneBufferAsBothInputs) {
  const HostMatrix x = draw(40, 9);
  const DeviceMatrix data(type, x, {.layout = row_major});
  const DeviceMatrix c(type, HostMatrix(9, 9));
  gemm(context, 1, data.transposed(), data, 0, c);
  EXPECT_EQ(c.read(), transposed(x) * x);
  gemm(context, 1, data.adjoint(), data, 0, c);
  EXPECT_EQ(c.read(), conjugated(transposed(x)) * x);
}

TEST_P(ProductCases, ASumOf4096OnesIsNotCutShort) {
  const DeviceMatrix ones(type, HostMatrix(4096, 1, 1));
  const DeviceMatrix c(type, HostMatrix(1, 1));
  gemm(context, 1, ones.transposed(), ones, 0, c);
  EXPECT_EQ(c.read(), HostMatrix(1, 1, 4096));
}

TEST_P(ProductCases, EqualCallsGiveEqualBits) {
  const DeviceMatrix a(type, random_matrix(random, type, 5, 3000));
  const DeviceMatrix c(type, HostMatrix(5, 5));
  gemm(context, 1, a, a.adjoint(), 0, c);
  const HostMatrix first = c.read();
  gemm(context, 1, a, a.adjoint(), 0, c);
  EXPECT_EQ(c.read(), first);
}

INSTANTIATE_TEST_SUITE_P(Types, ProductCases, testing::ValuesIn(tested_types()), type_label);

// Every sum stays below 2²⁴, so float is exact.
TEST(ProductCase, EdgeEveryMixOfLayoutsOnDistinctEntries) {
  HostMatrix a(9, 6);
  HostMatrix b(6, 450);
  std::ranges::copy(counting<Number>(54), a.begin());
  std::ranges::copy(counting<Number>(2700), b.begin());
  b = b + HostMatrix(6, 450, 54);
  for (unsigned mix = 0; mix < 8; ++mix) {
    const auto placed = [&](unsigned bit) {
      return Placement{.layout = (mix & bit) != 0 ? row_major : col_major};
    };
    const DeviceMatrix c(Type::float32, HostMatrix(9, 450), placed(1));
    gemm(shared_context(), 1, DeviceMatrix(Type::float32, a, placed(2)),
         DeviceMatrix(Type::float32, b, placed(4)), 0, c);
    EXPECT_EQ(c.read(), a * b) << "mix " << mix;
  }
}

TEST(ProductCase, EdgeVectorsServeAsMatricesInEitherDirection) {
  const RawBuffer<float> a(counting<float>(6));
  const RawBuffer<float> x({1, 0, 10, 0, 100});
  const RawBuffer<float> y({-1, -1, -1, -1});
  gemm(shared_context(), 1, MatrixView<float>(a, row_major, 2, 3), VectorView<float>(x, 3, -2), 0,
       VectorView<float>(y, 2, -3));
  EXPECT_THAT(y.read(), testing::ElementsAre(456, -1, -1, 123));
}

}  // namespace
}  // namespace cltile::test
