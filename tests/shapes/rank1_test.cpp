// Rank-1 updates that reach each kernel and each way through it.
#include <cltile/fallback.hpp>
#include <optional>

#include "tests/shapes/cpus.hpp"

namespace cltile::test {
namespace {

struct UpdateCase {
  std::size_t rows, cols, batch = 1;
  std::size_t padding = 0;
  std::ptrdiff_t inc = 1;
  std::optional<Triangle> triangle{};  ///< for a Hermitian update
};

class StridedVectors {
 public:
  StridedVectors(Random& random, Type type, std::size_t size, const UpdateCase& update,
                 const Context& context)
      : inc_(update.inc),
        values_(draw(random, type, size, update.batch)),
        memory_(type, values_, {.layout = row_major, .padding = std::size_t(std::abs(inc_)) - 1},
                context) {}

  View view() const {
    return cltile_vector{memory_.buffer(),
                         static_cast<cltile_type>(memory_.type()),
                         memory_.rows(),
                         0,
                         inc_,
                         memory_.batch(),
                         memory_.batch_stride(),
                         0};
  }
  Number at(std::size_t item, std::size_t index) const {
    return values_[item](inc_ < 0 ? memory_.rows() - 1 - index : index, 0);
  }

  static std::vector<HostMatrix> draw(Random& random, Type type, std::size_t rows,
                                      std::size_t batch, std::size_t cols = 1) {
    std::vector<HostMatrix> drawn;
    while (drawn.size() < batch) drawn.push_back(random_matrix(random, type, rows, cols));
    return drawn;
  }

 private:
  std::ptrdiff_t inc_;
  std::vector<HostMatrix> values_;
  DeviceMatrix memory_;
};

void expect_update_right(Type type, Layout layout, const UpdateCase& update,
                         const Context& context) {
  SCOPED_TRACE(testing::Message() << update.rows << "×" << update.cols << ", layout "
                                  << static_cast<int>(layout));
  Random random(update.rows);
  constexpr double alpha = 0.75;
  const StridedVectors x(random, type, update.rows, update, context);
  const StridedVectors y =
      update.triangle ? x : StridedVectors(random, type, update.cols, update, context);
  auto expected = StridedVectors::draw(random, type, update.rows, update.batch, update.cols);
  const DeviceMatrix a(type, expected, {.layout = layout, .offset = 3, .padding = update.padding},
                       context);
  if (update.triangle) {
    hermitian_rank1_update(context, alpha, x.view(), a, *update.triangle);
  } else {
    rank1_update(context, alpha, x.view(), y.view().conjugated(), a);
  }

  const auto actual = a.read_batch();
  for (std::size_t item = 0; item < update.batch; ++item) {
    HostMatrix bound(update.rows, update.cols);
    for (std::size_t i = 0; i < update.rows; ++i) {
      for (std::size_t j = 0; j < update.cols; ++j) {
        if (update.triangle && (update.triangle == Triangle::upper ? i > j : i < j)) continue;
        Number& element = expected[item](i, j);
        element += Number(alpha) * x.at(item, i) * std::conj(y.at(item, j));
        if (update.triangle && i == j) element = element.real();
        bound(i, j) = 12 * epsilon(type, context);  // no part exceeds 1
      }
    }
    ASSERT_TRUE(is_within(actual[item], expected[item], bound)) << "in matrix " << item;
  }
}

void expect_updates_right(Type type, std::initializer_list<UpdateCase> updates,
                          const Context& context = shared_context()) {
  for (const UpdateCase& update : updates) {
    for (const Layout layout : {col_major, row_major})
      expect_update_right(type, layout, update, context);
  }
  EXPECT_THAT(fallbacks(context), testing::IsEmpty());
}

class Rank1Shapes : public testing::TestWithParam<Type> {};

TEST_P(Rank1Shapes, EdgesOfVectorsAndColumnGroups) {
  for (std::size_t side = 1; side <= 19; ++side) {
    const std::ptrdiff_t inc = std::array{1, -1, 3, -2, 1}[side % 5];
    expect_updates_right(GetParam(), {{side, 20 - side, 1 + side % 2 * 17, side % 3, inc},
                                      {side, side, 2, 1, inc, Triangle::upper},
                                      {side, side, 2, 0, inc, Triangle::lower}});
  }
}

TEST_P(Rank1Shapes, ShortColumns) {
  for (const std::size_t rows : {1, 2, 3, 4, 5, 7, 8, 13, 63, 64, 65}) {
    expect_updates_right(GetParam(),
                         {{rows, 256 + rows * 3, 1 + rows % 2, 0, rows % 3 == 0 ? -2 : 1}});
  }
}

TEST_P(Rank1Shapes, ColumnGroupsSideBySideAndSpreadOut) {
  expect_updates_right(GetParam(),
                       {{19, 127, 1, 1}, {19, 131, 2, 1, -2}, {16, 8, 20}, {43, 3, 20}});
}

TEST_P(Rank1Shapes, SeveralShares) {
  expect_updates_right(
      GetParam(),
      {{3, 24001}, {3, 12001, 1, 1}, {261, 261, 1, 0, 1, Triangle::lower}, {2, 2, 9000}});
}

TEST_P(Rank1Shapes, StridedVectorsThatAreGatheredFirst) {
  expect_updates_right(GetParam(), {{301, 450, 2, 1, -3}, {515, 515, 1, 0, 2, Triangle::upper}});
}

INSTANTIATE_TEST_SUITE_P(Types, Rank1Shapes, testing::ValuesIn(tested_types()), type_label);

TEST(Rank1OnOtherCpus, Avx512) {
  expect_updates_right(tested_types().front(),
                       {{3, 333}, {63, 300, 1, 0, -1}, {37, 37, 2, 0, 1, Triangle::upper}},
                       posing_as(avx512));
}

}  // namespace
}  // namespace cltile::test
