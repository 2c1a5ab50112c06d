#include "tests/symmetric/oracle.hpp"

namespace cltile::test {
namespace {

testing::AssertionResult dots_are_exact(Random& random, Type type, std::size_t rows,
                                        std::size_t cols, std::size_t batch) {
  const auto a = integer_batch(random, type, rows, cols, batch);
  const auto b = integer_batch(random, type, rows, cols, random() % 4 == 0 ? 1 : batch);
  const DeviceMatrix left(type, a, random_placement(random, true));
  const DeviceMatrix right(type, b, random_placement(random, true));
  const DeviceMatrix dots(type, std::vector(batch, HostMatrix(rows, 1, not_a_number)),
                          random_placement(random, false));
  row_dots(shared_context(), left, right, random() % 2 == 0 ? View(dots) : dots.transposed());

  std::vector expected(batch, HostMatrix(rows, 1));
  for (std::size_t item = 0; item < batch; ++item) {
    for (std::size_t at = 0; at < rows * cols; ++at) {
      const std::size_t row = at / cols, col = at % cols;
      expected[item](row, 0) += a[item](row, col) * b[item % b.size()](row, col);
    }
    expected[item] = rounded(expected[item], type);
  }
  if (dots.read_batch() == expected) return testing::AssertionSuccess();
  return testing::AssertionFailure() << describe(left) << "; " << describe(right);
}

class RowDots : public testing::TestWithParam<Type> {};

TEST_P(RowDots, EdgeAreExactInAnyLayout) {
  Random random(22);
  for (std::size_t round = 0; round < 60; ++round) {
    const std::size_t rows = 1 + random() % (round % 8 == 0 ? 2500 : 40);
    const std::size_t cols = 1 + random() % (round % 8 == 1 ? 200 : 20);
    ASSERT_TRUE(dots_are_exact(random, GetParam(), rows, cols, 1 + round % 3));
  }
}

INSTANTIATE_TEST_SUITE_P(Types, RowDots, testing::ValuesIn(tested_types()), type_label);

TEST(RowDotsCase, FewLongRowsAreSplitAndEmptyOnesGiveZero) {
  Random random(23);
  EXPECT_TRUE(dots_are_exact(random, Type::float32, 2, 70000, 1));
  EXPECT_TRUE(dots_are_exact(random, Type::float32, 1, 70000, 2));
  EXPECT_TRUE(dots_are_exact(random, Type::float32, 5, 0, 2));
}

TEST(RowDotsCase, BadOperandsAreRefused) {
  const Context& context = shared_context();
  const DeviceMatrix a(Type::float32, HostMatrix(3, 2)), dots(Type::float32, HostMatrix(3, 1, 7));
  EXPECT_REFUSED(row_dots(context, a, a.transposed(), dots), "Did you mean b.transposed()?");
  EXPECT_REFUSED(row_dots(context, a, a, dots.block(0, 0, 2, 1)), "dots needs 3 elements");
  EXPECT_REFUSED(row_dots(context, a, a, a.column(0)), "overlaps a");
  EXPECT_EQ(dots.read(), HostMatrix(3, 1, 7));
}

}  // namespace
}  // namespace cltile::test
