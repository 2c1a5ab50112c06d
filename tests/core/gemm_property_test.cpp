#include "tests/support/products.hpp"

namespace cltile::test {
namespace {

class GemmProperty : public testing::TestWithParam<Type> {};

TEST_P(GemmProperty, HoldsForRandomShapesAndPlacements) {
  Random random(1);
  for (int round = 0; round < 60; ++round) {
    const auto side = [&] { return random() % (random() % 4 == 0 ? 150 : 40); };
    const std::array sides{side(), side(), random() % 8 == 0 ? 300 + side() : side()};
    ASSERT_TRUE(product_is_right(
        random, random_product(random, GetParam(), sides[0], sides[1], sides[2], 1 + round % 3)));
  }
}

INSTANTIATE_TEST_SUITE_P(Types, GemmProperty, testing::ValuesIn(tested_types()), type_label);

}  // namespace
}  // namespace cltile::test
