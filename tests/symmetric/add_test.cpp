#include <numeric>

#include "tests/symmetric/oracle.hpp"

namespace cltile::test {
namespace {

class Add : public testing::TestWithParam<Type> {
 protected:
  // Half of the matrices have no gaps, so that their columns and items merge.
  DeviceMatrix place(const std::vector<HostMatrix>& values, bool is_input, bool is_packed) {
    return {type, values, is_packed ? Placement{} : random_placement(random, is_input)};
  }

  const Type type = GetParam();
  const Context& context = shared_context();
  Random random{21};
};

TEST_P(Add, EdgeIsExactWithRepeatsAndInPlace) {
  for (int round = 0; round < 120; ++round) {
    const std::size_t m = 1 + random() % 37, n = 1 + random() % 21, batch = 1 + random() % 3;
    const auto or_one = [&](std::size_t size) { return random() % 4 == 0 ? 1 : size; };
    const auto draw = [&] {
      const std::array sizes{or_one(m), or_one(n), or_one(batch)};
      return integer_batch(random, type, sizes[0], sizes[1], sizes[2]);
    };
    const auto old = integer_batch(random, type, m, n, batch);
    const auto a = round % 5 == 0 ? old : draw();
    const auto b = round % 7 == 0 ? old : draw();
    const Scalar alpha = whole_scalar(random, type), beta = whole_scalar(random, type);
    const DeviceMatrix c = place(old, false, round % 2 == 0);
    const DeviceMatrix first = round % 5 == 0 ? c : place(a, true, round % 2 == 0);
    const DeviceMatrix second = round % 7 == 0 ? c : place(b, true, round % 2 == 0);
    add(context, alpha, first, beta, second, c);

    auto expected = old;
    for (std::size_t item = 0; item < batch; ++item) {
      for (std::size_t at = 0; at < m * n; ++at) {
        const auto of = [&](const std::vector<HostMatrix>& input) {
          const HostMatrix& one = input[item % input.size()];
          return one(at / n % one.rows(), at % n % one.cols());
        };
        expected[item](at / n, at % n) = number_of(alpha) * of(a) + number_of(beta) * of(b);
      }
    }
    ASSERT_EQ(c.read_batch(), expected)
        << describe(first) << "; " << describe(second) << "; " << describe(c);
  }
}

TEST_P(Add, ALargeSumIsWithinItsBound) {
  const HostMatrix a = random_matrix(random, type, 301, 259);
  const HostMatrix b = random_matrix(random, type, 301, 259);
  const DeviceMatrix c(type, HostMatrix(301, 259, not_a_number));
  add(context, 0.375, DeviceMatrix(type, a), -1.25, DeviceMatrix(type, b), c);
  const HostMatrix sizes = absolute(Number(0.375) * a) + absolute(Number(1.25) * b);
  const double multiple = is_complex(type) ? 9 : 3;
  EXPECT_TRUE(is_within(c.read(), Number(0.375) * a - Number(1.25) * b,
                        Number(multiple * epsilon(type)) * sizes));
}

TEST_P(Add, AnInputWithAFactorOfZeroIsNotRead) {
  const HostMatrix values = integer_matrix(random, type, 19, 3);
  const DeviceMatrix unread(type, HostMatrix(19, 3, not_a_number));
  const DeviceMatrix a(type, values), c(type, HostMatrix(19, 3, not_a_number));
  add(context, 0, c, 0, unread, c);
  EXPECT_EQ(c.read(), HostMatrix(19, 3));
  add(context, 0, unread, 1, a, c);
  add(context, 2, c, 0, unread, c);
  EXPECT_EQ(c.read(), Number(2) * values);
}

INSTANTIATE_TEST_SUITE_P(Types, Add, testing::ValuesIn(tested_types()), type_label);

TEST(AddCase, TinyFactorsKeepTheirValues) {
  const DeviceMatrix a(in_float, HostMatrix({{0x1p100L, 0x1p101L}}));
  const DeviceMatrix c(in_float, HostMatrix(2, 2, 0x1p110L));
  add(shared_context(), 0x1.8p-160, a, 0x1p-170, c, c);
  EXPECT_EQ(c.read(), HostMatrix({{0x1.4p-59L, 0x1p-58L}, {0x1.4p-59L, 0x1p-58L}}));
}

TEST(AddCase, ASumThatOutgrowsTheCacheIsExactAtAnyAlignment) {
  const Context& context = shared_context();
  const std::size_t rows = 4099, cols = 1031;
  std::vector<float> down(rows), across(cols);
  std::iota(down.begin(), down.end(), 0.0F);
  std::iota(across.begin(), across.end(), 0.0F);
  const Vector<float> x(context, rows), y(context, cols);
  const Matrix<float> c(context, rows, cols, col_major);
  x.upload(down);
  y.upload(across);
  add(context, 1, x, rows, y.transposed(), c);
  std::vector<float> expected(rows * cols);
  std::iota(expected.begin(), expected.end(), 0.0F);
  EXPECT_TRUE(c.download() == expected);
}

TEST(AddCase, BadOperandsAreRefused) {
  const Context& context = shared_context();
  const DeviceMatrix c(in_float, HostMatrix(3, 3, 1)), wide(in_float, HostMatrix(2, 3));
  EXPECT_REFUSED(add(context, 1, c, 1, wide, c), "c is 3×3, so b must be that size or one row");
  EXPECT_REFUSED(add(context, 1, c.column(0), 1, wide, wide), "Did you mean a.transposed()?");
  EXPECT_REFUSED(add(context, 1, c, 1, c.transposed(), c), "overlaps b");
  EXPECT_REFUSED(add(context, 1, c.block(0, 0, 1, 3), 1, c, c), "overlaps a");
  EXPECT_REFUSED(add(context, 1, c.item(0).block(0, 0, 3, 1), 1, c.column(0).batched(3, 3),
                     c.column(0).batched(3, 3)),
                 "overlaps a");
  EXPECT_REFUSED(add(context, 1, DeviceMatrix(Type::float16, HostMatrix(3, 3)), 1, c, c), "half");
  EXPECT_REFUSED(add(context, {1, 1}, c, 1, c, c), "must be real");
  EXPECT_EQ(c.read(), HostMatrix(3, 3, 1));
}

TEST(Diagonal, EdgeOfEachMatrixTakesARidge) {
  const HostMatrix values({{1, 2, 3}, {4, 5, 6}});
  const DeviceMatrix ridge(in_float, {HostMatrix(1, 1, 10), HostMatrix(1, 1, 20)});
  for (const Layout layout : {row_major, col_major}) {
    const DeviceMatrix a(in_float, {values, values}, {layout, 3, 2, 5});
    add(shared_context(), 1, a.diagonal(), 1, ridge, a.diagonal());
    EXPECT_EQ(a.read_batch(), (std::vector{HostMatrix({{11, 2, 3}, {4, 15, 6}}),
                                           HostMatrix({{21, 2, 3}, {4, 25, 6}})}));
    const MatrixView<float> typed(a.item(1));
    EXPECT_EQ(download(shared_context(), typed.block(0, 1, 2, 2).transposed().diagonal()),
              (std::vector<float>{2, 6}));
  }
}

TEST(Diagonal, OfAVectorIsItsFirstElementAndKeepsErrors) {
  const DeviceMatrix a(in_float, HostMatrix({{1}, {2}, {3}, {4}}));
  const VectorView<float> backwards(a.buffer(), 3, -1);
  EXPECT_EQ(download(shared_context(), backwards.diagonal()), std::vector<float>{3});
  EXPECT_TRUE(a.block(0, 0, 4, 0).diagonal().empty());
  const MatrixView<float> too_tight(a.buffer(), row_major, 2, 2, 1);
  EXPECT_THROW(fill(shared_context(), 0, too_tight.diagonal()), InvalidArgument);
}

TEST(AddCase, WorksFromC) {
  const auto context = c_context();
  const DeviceMatrix a(in_float, HostMatrix({{1, 2}, {3, 4}})), dots(in_float, HostMatrix(2, 1));
  const cltile_matrix matrix = a.c_matrix(), column = dots.c_matrix();
  const cltile_matrix diagonal = cltile_matrix_diagonal(matrix);
  const cltile_vector vector = c_vector(dots);
  EXPECT_EQ(cltile_row_dots(context.get(), &matrix, &matrix, &vector, nullptr), CLTILE_OK);
  EXPECT_EQ(cltile_add(context.get(), {2, 0}, &diagonal, {1, 0}, &column, &diagonal, nullptr),
            CLTILE_OK);
  EXPECT_EQ(a.read(), HostMatrix({{7, 2}, {3, 33}}));
  EXPECT_EQ(cltile_add(context.get(), {}, &matrix, {}, nullptr, &matrix, nullptr),
            CLTILE_INVALID_ARGUMENT);
  EXPECT_STREQ(cltile_last_error(), "add: b is null");
}

}  // namespace
}  // namespace cltile::test
