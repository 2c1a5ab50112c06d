// Copies to and from double without fp64, against the host's conversions.
#include <bit>
#include <cmath>

#include "tests/precision/emulating.hpp"

namespace cltile::test {
namespace {

template <class To, class From>
std::vector<To> converted_without_fp64(const std::vector<From>& values) {
  const Context& context = emulating_context();
  const Matrix<From> from(context, values.size(), 1);
  const Matrix<To> to(context, values.size(), 1);
  from.upload(values);
  copy(context, from, to);
  return to.download();
}

// Numbers of the narrower format, the points halfway between them, and the neighbours of those.
std::vector<double> hard_to_round(int digits, int least_exponent, int most_exponent) {
  Random random(5);
  std::vector<double> values{0.0, -0.0, HUGE_VAL, -HUGE_VAL, 1e300, -1e-300, 5e-324};
  for (int exponent = least_exponent - 2; exponent <= most_exponent; ++exponent) {
    for (int bits = 1; bits <= digits + 2; ++bits) {
      const std::uint64_t all = (std::uint64_t{1} << bits) - 1;
      for (const std::uint64_t whole : {all, random() & all}) {
        const double x = std::ldexp(static_cast<double>(whole), exponent);
        values.insert(values.end(), {x, -std::nextafter(x, 0), std::nextafter(x, HUGE_VAL)});
      }
    }
  }
  return values;
}

TEST(EmulatedCopy, RoundsToFloatAndBackAsTheHostDoes) {
  const auto values = hard_to_round(24, -149, 128);
  const auto floats = converted_without_fp64<float>(values);
  const auto doubles = converted_without_fp64<double>(floats);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto expected = static_cast<float>(values[i]);
    ASSERT_EQ(std::bit_cast<std::uint32_t>(floats[i]), std::bit_cast<std::uint32_t>(expected))
        << values[i];
    ASSERT_EQ(std::bit_cast<std::uint64_t>(doubles[i]),
              std::bit_cast<std::uint64_t>(double{expected}));
  }
}

TEST(EmulatedCopy, RoundsToHalfAndBackAsTheHostDoes) {
  const auto values = hard_to_round(11, -24, 16);
  const auto halves = converted_without_fp64<Half>(values);
  const auto doubles = converted_without_fp64<double>(halves);
  for (std::size_t i = 0; i < values.size(); ++i) {
    ASSERT_EQ(halves[i].bits, Half(values[i]).bits) << values[i];
    ASSERT_EQ(doubles[i], static_cast<float>(halves[i]));
  }
}

TEST(EmulatedCopy, CarriesNaN) {
  const std::vector values{std::nan(""), std::bit_cast<double>(0x7ff0'0000'0000'0001)};
  const auto floats = converted_without_fp64<float>(values);
  EXPECT_THAT(floats, testing::Each(testing::IsNan()));
  EXPECT_THAT(converted_without_fp64<double>(floats), testing::Each(testing::IsNan()));
}

}  // namespace
}  // namespace cltile::test
