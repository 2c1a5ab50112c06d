// Each operation of common/emulated_part.cl on its own, against long double.
#include <bit>
#include <cmath>
#include <limits>

#include "host/runtime/opencl.hpp"
#include "host/runtime/sources.hpp"
#include "tests/support/device_matrix.hpp"

namespace cltile::test {
namespace {

constexpr const char* operations_kernel = R"(
__kernel void apply(const __global stored* operands, __global stored* results) {
  const size_t count = get_global_size(0) * WIDTH, i = get_global_id(0) * WIDTH;
  const part_v x = load_v(operands + i), y = load_v(operands + count + i);
  const part_v z = load_v(operands + 2 * count + i), no = part_of_v(0), yes = part_of_v(1);
  const part_v all[] = {x, part_add_v(x, y), part_multiply_v(x, y), part_multiply_add_v(x, y, z),
                        part_divide_v(x, y), part_sqrt_v(x), part_unit_scale_v(x),
                        part_choose_v(part_less_v(x, y), yes, no),
                        part_choose_v(part_is_finite_v(part_add_v(x, x)), yes, no)};
  for (int k = 0; k < 9; ++k) part_store_v(results + k * count + i, all[k]);
})";

struct PartBuild {
  const char* label;
  std::size_t width;
  const char* options;
};

struct PartResults {
  double x, y, z;
  double same, sum, product, multiply_add, quotient, root, unit_scale, less, twice_is_finite;
};

using Limits = std::numeric_limits<double>;

std::vector<std::array<double, 3>> part_operands() {
  const std::array special{0.0,
                           1.0,
                           -1.0,
                           3.0,
                           1 - 0x1p-53,
                           1 + 0x1p-52,
                           Limits::max(),
                           Limits::min(),
                           Limits::denorm_min(),
                           0x1.2345678p-1046,
                           -Limits::max(),
                           Limits::infinity(),
                           -Limits::infinity(),
                           Limits::quiet_NaN(),
                           1e-300,
                           -1e300};
  std::vector<std::array<double, 3>> operands;
  for (const double x : special) {
    for (const double y : special) {
      for (const double z : special) operands.push_back({x, y, z});
    }
  }
  Random random(4);
  std::uniform_real_distribution<double> digits(-2, 2);
  for (int round = 0; round < 40'000; ++round) {
    const int reach = std::array{1, 30, 200, 1070}[round % 4];
    const auto draw = [&] {
      return std::ldexp(digits(random),
                        std::min(std::uniform_int_distribution(-reach, reach)(random), 1022));
    };
    operands.push_back({draw(), draw(), draw()});
    if (round % 5 == 0) {
      operands.back()[1] = -operands.back()[0] * (1 + std::ldexp(digits(random), -round % 50));
    }
  }
  return operands;
}

std::vector<PartResults> run_part_operations(const PartBuild& build) {
  const auto operands = part_operands();
  const std::size_t count = operands.size();
  std::vector<double> in(3 * count);
  std::vector<double> out(9 * count);
  for (std::size_t i = 0; i < in.size(); ++i) in[i] = operands[i % count][i / count];

  const cl::CommandQueue queue(shared_context().queue(), true);
  const cl::Context context(shared_context().opencl_context(), true);
  const cl::Program program(context,
                            runtime::expanded_source("common/element.cl") + operations_kernel);
  program.build(("-w -cl-std=CL1.2 -DGROUP=1 -DPRECISION=64 -DCOMPLEX=0 -DEMULATED=1 -DWIDTH=" +
                 std::to_string(build.width) + ' ' + build.options)
                    .c_str());
  const cl::Buffer inputs(queue, in.begin(), in.end(), true);
  const cl::Buffer outputs(context, CL_MEM_WRITE_ONLY, out.size() * sizeof(double));
  cl::Kernel kernel(program, "apply");
  kernel.setArg(0, inputs);
  kernel.setArg(1, outputs);
  queue.enqueueNDRangeKernel(kernel, 0, count / build.width, 1);
  cl::copy(queue, outputs, out.begin(), out.end());

  std::vector<PartResults> results;
  for (std::size_t i = 0; i < count; ++i) {
    std::array<double, 12> row{operands[i][0], operands[i][1], operands[i][2]};
    for (std::size_t k = 0; k < 9; ++k) row.at(3 + k) = out[k * count + i];
    results.push_back(std::bit_cast<PartResults>(row));
  }
  return results;
}

// Within 2⁻⁴⁴ of `size`, or as IEEE has it where the exact result is not a finite double.
testing::AssertionResult has_44_bits(double actual, long double exact, long double size) {
  const long double bound = 0x1p-44L * std::abs(size) + Limits::denorm_min();
  const bool overflows = std::isinf(actual) && (actual > 0) == (exact > 0) &&
                         (std::isinf(exact) || std::abs(exact) + bound > Limits::max());
  const bool right = std::isnan(exact) ? std::isnan(actual)
                     : std::isinf(exact) || std::isinf(actual)
                         ? overflows
                         : std::abs(actual - exact) <= (std::isinf(bound) ? 0 : bound);
  if (right) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << actual << " is off from " << exact << " by " << actual - exact;
}

class EmulatedPart : public testing::TestWithParam<PartBuild> {};

TEST_P(EmulatedPart, KeepsFortyFourBitsOverTheWholeRange) {
  const bool needs_fma = std::string_view(GetParam().options).starts_with("-DFMA=1");
  if (needs_fma && !shared_context().facts().fp32.fused_multiply_add) GTEST_SKIP();
  for (const PartResults& r : run_part_operations(GetParam())) {
    const long double x = r.x;
    const long double y = r.y;
    const auto operands = [&] { return testing::PrintToString(std::array{r.x, r.y, r.z}); };
    ASSERT_TRUE(has_44_bits(r.same, x, x / 16)) << operands();
    ASSERT_TRUE(has_44_bits(r.sum, x + y, std::abs(x) + std::abs(y))) << operands();
    ASSERT_TRUE(has_44_bits(r.product, x * y, x * y)) << operands();
    ASSERT_TRUE(has_44_bits(r.multiply_add, x * y + r.z, std::abs(x * y) + std::abs(r.z)))
        << operands();
    ASSERT_TRUE(has_44_bits(r.quotient, x / y, x / y)) << operands();
    ASSERT_TRUE(has_44_bits(r.root, std::sqrt(x), std::sqrt(x))) << operands();
    ASSERT_EQ(r.twice_is_finite, std::isfinite(2 * r.x)) << operands();
    if (!(std::abs(x - y) < 0x1p-47L * std::abs(x)) || x == y) {
      ASSERT_EQ(r.less, x < y) << operands();
    }
    if (std::isfinite(x) && x != 0) {
      ASSERT_EQ(r.unit_scale, std::ldexp(1.0, std::clamp(-std::ilogb(x), -1022, 1023)))
          << operands();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Builds, EmulatedPart,
                         testing::Values(PartBuild{"fused", 8, "-DFMA=1"},
                                         PartBuild{"unfused", 1, "-DFMA=0"},
                                         PartBuild{"contracting_and_flushing", 4,
                                                   "-DFMA=0 -cl-mad-enable -cl-denorms-are-zero"}),
                         [](const auto& build) { return build.param.label; });

}  // namespace
}  // namespace cltile::test
