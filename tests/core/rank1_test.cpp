#include <limits>

#include "tests/support/exact.hpp"
#include "tests/support/raw_buffer.hpp"

namespace cltile::test {
namespace {

TEST(Rank1Case, EdgeNegativeAndWideIncrements) {
  const RawBuffer<float> x({1, 2, 3});
  const RawBuffer<float> y({10, 0, 20});
  const DeviceMatrix a(Type::float32, HostMatrix(3, 2));
  rank1_update(shared_context(), 1, VectorView<float>(x, 3, -1), VectorView<float>(y, 2, 2), a);
  EXPECT_EQ(a.read(), HostMatrix({{30, 60}, {20, 40}, {10, 20}}));
}

TEST(Rank1Case, OnlyYIsConjugatedInEitherLayout) {
  const Number i(0, 1);
  const Number one = 1;
  const DeviceMatrix x(Type::complex64, HostMatrix({{one + i}, {2}}));
  const DeviceMatrix y(Type::complex64, HostMatrix({{i}, {one - i}, {3}}));
  for (const Layout layout : {row_major, col_major}) {
    const auto updated_by = [&](const View& across) {
      const DeviceMatrix a(Type::complex64, HostMatrix(2, 3), {.layout = layout});
      rank1_update(shared_context(), 1, x, across, a);
      return a.read();
    };
    EXPECT_EQ(updated_by(y.conjugated()),
              HostMatrix({{{1, -1}, {0, 2}, {3, 3}}, {{0, -2}, {2, 2}, 6}}));
    EXPECT_EQ(updated_by(y), HostMatrix({{{-1, 1}, 2, {3, 3}}, {{0, 2}, {2, -2}, 6}}));
  }
}

TEST(Rank1Case, AComplexTimesTableHasEightRowsOfSeven) {
  using Complex = std::complex<float>;
  const Context& context = shared_context();
  const Vector<Complex> x(context, 8);
  const Matrix<Complex> a(context, 8, 7, col_major);
  x.upload(counting<Complex>(8));
  fill(context, 0, a);
  rank1_update(context, 1, x, x.segment(0, 7), a);
  const std::vector<Complex> rows = a.download(row_major);
  for (std::size_t index = 0; index < 56; ++index) {
    const std::size_t product = (index / 7 + 1) * (index % 7 + 1);
    EXPECT_EQ(rows[index], Complex(static_cast<float>(product)));
  }
}

TEST(Rank1Case, ARowAndAColumnUpdateTheRestOfTheirOwnMatrix) {
  const DeviceMatrix a(Type::float32, HostMatrix({{1, 2, 3}, {4, 5, 6}, {7, 8, 10}}));
  rank1_update(shared_context(), -1, a.block(1, 0, 2, 1), a.block(0, 1, 1, 2), a.block(1, 1, 2, 2));
  EXPECT_EQ(a.read(), HostMatrix({{1, 2, 3}, {4, -3, -6}, {7, -6, -11}}));
}

class Rank1Property : public testing::TestWithParam<Type> {
 protected:
  std::size_t side() { return random() % (random() % 4 == 0 ? 140 : 24); }

  const Type type = GetParam();
  const Number undefined{std::numeric_limits<long double>::quiet_NaN()};
  Random random{2};
};

TEST_P(Rank1Property, EdgeGeneralUpdatesAreExact) {
  for (std::size_t round = 0; round < 40; ++round) {
    const std::array sides{side(), side()};
    ASSERT_TRUE(
        update_is_exact(random, UpdateKind::general, type, sides[0], sides[1], 1 + round % 3));
  }
}

TEST_P(Rank1Property, EdgeUpdatesOfOneTriangleAreExact) {
  for (std::size_t round = 0; round < 30; ++round) {
    const UpdateKind kind = round % 2 == 0 ? UpdateKind::symmetric : UpdateKind::hermitian;
    const std::size_t n = side();
    ASSERT_TRUE(update_is_exact(random, kind, type, n, n, 1 + round % 3));
  }
}

TEST_P(Rank1Property, AlphaZeroReadsNoVector) {
  const HostMatrix old = integer_matrix(random, type, 5, 5);
  const DeviceMatrix x(type, HostMatrix(5, 1, undefined));
  const DeviceMatrix a(type, old);
  rank1_update(shared_context(), 0, x, x, a);
  symmetric_rank1_update(shared_context(), 0, x, a, Triangle::upper);
  hermitian_rank1_update(shared_context(), 0, x, a, Triangle::lower);
  EXPECT_EQ(a.read(), old);
}

TEST_P(Rank1Property, HermitianUpdatesIgnoreTheOtherTriangleAndTheImaginaryDiagonal) {
  const Number diagonal(1, undefined.real());
  const DeviceMatrix x(type, HostMatrix({{2}, {3}}));
  const DeviceMatrix a(type, HostMatrix({{diagonal, undefined}, {5, diagonal}}));
  hermitian_rank1_update(shared_context(), 1, x, a, Triangle::lower);
  HostMatrix result = a.read();
  EXPECT_TRUE(std::isnan(std::exchange(result(0, 1), 0).real()));
  EXPECT_EQ(result, HostMatrix({{5, 0}, {11, 10}}));
}

INSTANTIATE_TEST_SUITE_P(Types, Rank1Property, testing::ValuesIn(tested_types()), type_label);

}  // namespace
}  // namespace cltile::test
