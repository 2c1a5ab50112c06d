// copy, fill and set_identity.
#include <cstdint>

#include "tests/support/raw_buffer.hpp"

namespace cltile::test {
namespace {

class CopyProperty : public testing::TestWithParam<Type> {
 protected:
  std::size_t side() { return random() % (random() % 4 == 0 ? 100 : 20); }

  void expect_right_copies_from(Type source_type, std::size_t rounds) {
    for (std::size_t round = 0; round < rounds; ++round) {
      const std::array sides{side(), side()};
      const std::size_t batch = 1 + round % 3;
      std::vector<HostMatrix> values;
      while (values.size() < (round % 5 == 1 ? 1 : batch)) {
        values.push_back(random_matrix(random, source_type, sides[0], sides[1]));
      }
      const DeviceMatrix from(source_type, values, random_placement(random, true));
      const DeviceMatrix to(type, std::vector(batch, HostMatrix(sides[0], sides[1], 7)),
                            random_placement(random, false));
      copy(context, from, to);
      const auto copies = to.read_batch();
      for (std::size_t item = 0; item < batch; ++item) {
        ASSERT_EQ(copies[item], rounded(values[item % values.size()], type))
            << describe(from) << " to " << describe(to);
      }
    }
  }

  const Context& context = shared_context();
  const Type type = GetParam();
  Random random{3};
};

TEST_P(CopyProperty, EdgeCopiesAcrossLayoutAndConjugation) { expect_right_copies_from(type, 30); }

TEST_P(CopyProperty, ConversionsRoundOnceToNearest) {
  for (const Type source_type : tested_types()) {
    if (is_complex(type) || !is_complex(source_type)) expect_right_copies_from(source_type, 8);
  }
}

TEST_P(CopyProperty, EdgeFillAndIdentityTouchOnlyTheirView) {
  const Scalar value(0.1, is_complex(type) ? -0.7 : 0);
  for (std::size_t round = 0; round < 20; ++round) {
    const std::array sides{side(), side()};
    const std::size_t batch = 1 + round % 3;
    HostMatrix expected(sides[0], sides[1]);
    const DeviceMatrix a(type, std::vector(batch, expected), random_placement(random, false));
    fill(context, value, a);
    const HostMatrix filled(sides[0], sides[1], Number(value.re, value.im));
    ASSERT_EQ(a.read_batch(), std::vector(batch, rounded(filled, type))) << describe(a);

    set_identity(context, a);
    for (std::size_t i = 0; i < std::min(sides[0], sides[1]); ++i) expected(i, i) = 1;
    ASSERT_EQ(a.read_batch(), std::vector(batch, expected)) << describe(a);
  }
}

INSTANTIATE_TEST_SUITE_P(Types, CopyProperty, testing::ValuesIn(tested_types()), type_label);

TEST(CopyCase, KeepsEveryBitOfNaNsZerosAndDenormals) {
  const std::vector<std::uint32_t> bits{0x7fa00001, 0xffc12345, 0x80000000, 0x00000001};
  const RawBuffer from(bits);
  const RawBuffer to(std::vector<std::uint32_t>(4));
  copy(shared_context(), VectorView<float>(from, 4), VectorView<float>(to, 4));
  EXPECT_EQ(to.read(), bits);
}

TEST(CopyCase, EdgeReversedVectorsWorkOnEitherSide) {
  const RawBuffer<float> from(counting<float>(3));
  const RawBuffer<float> to({0, 0, 0, 0, 0});
  copy(shared_context(), VectorView<float>(from, 3, -1), VectorView<float>(to, 3, 2));
  EXPECT_THAT(to.read(), testing::ElementsAre(3, 0, 2, 0, 1));
  copy(shared_context(), VectorView<float>(from, 2), VectorView<float>(to, 2, -2, 1));
  EXPECT_THAT(to.read(), testing::ElementsAre(3, 2, 2, 1, 1));
  set_identity(shared_context(), VectorView<float>(to, 5, -1));
  EXPECT_THAT(to.read(), testing::ElementsAre(0, 0, 0, 0, 1));
}

// Long enough for a work-item of the GPU families to take several elements.
TEST(CopyCase, EdgeALongVectorEndsInThePartOfAWorkGroup) {
  const std::size_t size = 3 * 2048 * shared_context().facts().compute_units + 77;
  const RawBuffer from(counting<float>(size));
  std::vector<float> expected(2 * size + 1000, -1);
  const RawBuffer to(expected);
  copy(shared_context(), VectorView<float>(from, size, -1), VectorView<float>(to, size, 2, 1));
  for (std::size_t i = 0; i < size; ++i) expected[1 + 2 * i] = static_cast<float>(size - i);
  EXPECT_EQ(to.read(), expected);
}

}  // namespace
}  // namespace cltile::test
