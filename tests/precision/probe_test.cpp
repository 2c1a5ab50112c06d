// Measured precision, against what OpenCL requires and against kernels made worse on purpose.
#include <cltile/cltile.h>

#include "host/internals.hpp"
#include "tests/precision/emulating.hpp"

namespace cltile::test {
namespace {

TEST(Probe, FindsWhatTheDeviceClaimsAndOpenCLRequires) {
  const DeviceFacts& facts = shared_context().facts();
  const Precision precision = measure_precision(shared_context());
  for (const auto& [claims, found] :
       {std::pair(facts.fp16, precision.fp16), std::pair(facts.fp32, precision.fp32),
        std::pair(facts.fp64, precision.fp64)}) {
    EXPECT_EQ(found.supported != 0, claims.supported);
    EXPECT_EQ(found.claims_denormals != 0, claims.denormals);
    EXPECT_EQ(found.claims_fused_multiply_add != 0, claims.fused_multiply_add);
    if (!claims.supported) continue;
    EXPECT_GE(found.keeps_denormals, found.claims_denormals);
    EXPECT_GE(found.fused_multiply_add, found.claims_fused_multiply_add);
    EXPECT_THAT(found.division_ulps, testing::AllOf(testing::Gt(0.49), testing::Le(2.5)));
  }
}

TEST(Probe, NoticesWorseArithmetic) {
  const Context context;
  Internals(context).edit_sources([](const plan::KernelSpec&, std::string& source) {
    source.insert(source.rfind('}'), R"(
      row[3] *= 1 + 0x1p-20f;
      volatile number rounded = x * y;
      row[4] = row[5] = fabs(rounded) < FLT_MIN ? 0 : rounded + z;)");
  });
  const FormatPrecision found = measure_precision(context).fp32;
  EXPECT_FALSE(found.keeps_denormals);
  EXPECT_FALSE(found.fused_multiply_add);
  EXPECT_FALSE(found.contracts);
  EXPECT_NEAR(found.division_ulps, 16, 3);
}

TEST(Probe, SaysInCWhatDoubleRunsIn) {
  cltile_context_options options{};
  options.emulate_double = 1;
  cltile_context* context = nullptr;
  ASSERT_EQ(cltile_context_create(shared_context().queue(), &options, &context), CLTILE_OK);
  cltile_precision precision{};
  EXPECT_EQ(cltile_measure_precision(context, &precision), CLTILE_OK);
  EXPECT_TRUE(precision.emulates_double);
  EXPECT_EQ(precision.double_bits, 44);
  EXPECT_EQ(cltile_measure_precision(context, nullptr), CLTILE_INVALID_ARGUMENT);
  cltile_context_destroy(context);
}

}  // namespace
}  // namespace cltile::test
