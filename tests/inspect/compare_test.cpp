#include <cltile/compare.hpp>

#include "tests/support/device_matrix.hpp"

namespace cltile::test {
namespace {

Comparison compared(const HostMatrix& a, const HostMatrix& b, std::optional<double> tolerance = {},
                    Type type = Type::complex128) {
  return compare(shared_context(), DeviceMatrix(type, a, {.layout = row_major, .padding = 2}),
                 DeviceMatrix(type, b, {.offset = 3}), tolerance);
}

TEST(Compare, FindsTheLargestErrorInABatch) {
  const HostMatrix b{{1, 2, 3}, {4, 5, -8}};
  const HostMatrix a{{1, 2.25, 3}, {4.5, 5, -8}};
  const Comparison result =
      compare(shared_context(), DeviceMatrix(Type::float16, std::vector{b, a}),
              DeviceMatrix(Type::float64, b).batched(2, 0));
  EXPECT_EQ(result.relation, CLTILE_RELATION_NONE);
  EXPECT_EQ(std::tuple(result.item, result.row, result.col), std::tuple(1, 1, 0));
  EXPECT_EQ(result.relative_error, 0.0625);
  EXPECT_STREQ(result.summary,
               "different: 2 of 12 elements are not within the tolerance 0.002\n"
               "largest error 0.5 (relative 0.0625) at (1, 0) of item 1: a is 4.5, b is 4\n");
}

TEST(Compare, MeasuresTheToleranceAgainstTheLargestReference) {
  EXPECT_TRUE(compared({{8, 1}}, {{8, 0}}, 0.125).equal());
  EXPECT_FALSE(compared({{8, 1}}, {{8, 0}}, 0.124).equal());
  EXPECT_FALSE(compared({{0, 1e-300}}, {{0, 0}}).equal());
  EXPECT_TRUE(compared({{1, 1 + 1e-6}}, {{1, 1}}, {}, Type::float32).equal());
  EXPECT_FALSE(compared({{1, 1 + 1e-6}}, {{1, 1}}).equal());
  EXPECT_TRUE(compared(HostMatrix(0, 3), HostMatrix(0, 3)).equal());
  EXPECT_THROW(compared({{1, 2}}, {{1, 2}}, -1), InvalidArgument);
}

TEST(Compare, NamesEachCommonSlip) {
  Random random(1);
  const HostMatrix b = random_matrix(random, Type::complex128, 3, 4);
  const auto refilled = [&](std::size_t rows, std::size_t cols) {
    HostMatrix a(rows, cols);
    std::ranges::copy(b, a.begin());
    return a;
  };
  EXPECT_EQ(compared(b, b).relation, CLTILE_RELATION_EQUAL);
  EXPECT_EQ(compared(conjugated(b), b).relation, CLTILE_RELATION_CONJUGATE);
  EXPECT_EQ(compared(transposed(b), b).relation, CLTILE_RELATION_TRANSPOSE);
  EXPECT_EQ(compared(conjugated(transposed(b)), b).relation, CLTILE_RELATION_ADJOINT);
  EXPECT_EQ(compared(transposed(refilled(4, 3)), b).relation, CLTILE_RELATION_OTHER_LAYOUT);
  EXPECT_EQ(compared(b, transposed(refilled(4, 3))).relation, CLTILE_RELATION_OTHER_LAYOUT);
  EXPECT_EQ(compared(refilled(2, 6), b).relation, CLTILE_RELATION_RESHAPED);
  EXPECT_EQ(compared(Number(2) * b, b).relation, CLTILE_RELATION_NONE);
  EXPECT_STREQ(compared(identity(2), b).summary, "different: a is 2×2, but b is 3×4\n");
}

TEST(Compare, CountsSpecialValuesAndNeverLetsThemHide) {
  const long double infinity = std::numeric_limits<long double>::infinity();
  const HostMatrix special{{infinity - infinity, infinity, 1e-40, 1e-41, 0}};
  const Comparison same = compared(special, special, 0, Type::float32);
  EXPECT_STREQ(same.summary,
               "equal in every element\na has 1 NaN, 1 infinite and 2 denormal elements\n"
               "b has 1 NaN, 1 infinite and 2 denormal elements\n");
  EXPECT_EQ(compared(special, special).a.denormals, 0U);
  EXPECT_EQ(compared(special, {{1, 1, 0, 0, 1e300}}, 1e300).differing, 2U);
  EXPECT_EQ(compared({{1, 5}}, {{2, infinity}}).differing, 2U);
}

TEST(Compare, WorksFromC) {
  const DeviceMatrix a(Type::float32, HostMatrix{{1, 2}, {3, 4}});
  cltile_context* context = nullptr;
  ASSERT_EQ(cltile_context_create(shared_context().queue(), nullptr, &context), CLTILE_OK);
  const cltile_matrix matrix = a.c_matrix();
  const cltile_matrix flipped = cltile_matrix_transposed(matrix);
  cltile_comparison result{};
  EXPECT_EQ(cltile_compare(context, &matrix, &flipped, -1, &result), CLTILE_OK);
  EXPECT_EQ(result.relation, CLTILE_RELATION_TRANSPOSE);
  EXPECT_EQ(cltile_compare(context, &matrix, nullptr, 0, &result), CLTILE_INVALID_ARGUMENT);
  cltile_context_destroy(context);
}

}  // namespace
}  // namespace cltile::test
