// Deliberately broken kernels, and where the operations go instead.
#include <cltile/cltile.h>

#include "host/core/c_shim.hpp"
#include "host/internals.hpp"
#include "host/runtime/options.hpp"
#include "tests/fallback/faulty_driver.hpp"
#include "tests/support/broken_kernels.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/exact.hpp"

namespace cltile::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* does_not_build = "undeclared_name = 1;";
constexpr const char* doubles_alpha = "alpha.x *= 2;";
constexpr const char* does_nothing = "return;";

class Broken : public testing::Test {
 protected:
  static Context context_with(const Breakage& breakage, const ContextOptions& options = {}) {
    Context context = falling_back(options);
    break_kernels(context, breakage);
    return context;
  }
  void SetUp() override {
    if (context_with({}).kernels() != Kernels::cpu) GTEST_SKIP() << "these need a CPU device";
  }

  static void expect_right_product(const Context& context) {
    const ExactProduct product(context, 70, 50, 60);
    product.enqueue(context);
    EXPECT_EQ(product.c.read(), product.expected);
  }
  void expect_right_inverse(const Context& context, std::size_t n) {
    const HostMatrix a = random_matrix(random, Type::float32, n, n) + Number(n) * identity(n);
    const DeviceMatrix inverse(Type::float32, a);
    const Report report = invert(context, inverse, inverse);
    EXPECT_GT(report.rcond, 0.1);
    EXPECT_LT(relative_error(inverse.read(), inverse_of(a)), 4 * static_cast<double>(n) * 0x1p-24);
  }

  Random random{9};
};

TEST_F(Broken, AProductThatDoesNotBuildGoesToTheNextFamilyAndSaysWhy) {
  std::string log;
  const Context context = context_with({"gemm/", does_not_build, true},
                                       {.log_callback = [&](auto line) { log += line; }});
  expect_right_product(context);
  EXPECT_THAT(fallbacks(context),
              ElementsAre(is_switch("gemm", Kernels::cpu, Kernels::local, "undeclared_name")));
  EXPECT_THAT(log, testing::ContainsRegex(
                       "local family, as a fallback from the cpu kernels: .* failed to build"));

  Internals(context).edit_sources(
      [](const auto& kernel, auto&) { ADD_FAILURE() << kernel.file() << " was built again"; });
  expect_right_product(context);
  EXPECT_EQ(fallbacks(context).size(), 1);
}

TEST_F(Broken, AWrongProductNeverReachesTheCaller) {
  const Context context = context_with({"gemm/", doubles_alpha, true});
  expect_right_product(context);
  EXPECT_THAT(fallbacks(context), ElementsAre(is_switch("gemm", Kernels::cpu, Kernels::local,
                                                        "failed its self-test: element (")));

  const Context unchecked = context_with({"gemm/", doubles_alpha, true});
  Internals(unchecked).skip_self_tests();
  const ExactProduct product(unchecked, 70, 50, 60);
  product.enqueue(unchecked);
  EXPECT_NE(product.c.read(), product.expected);
}

TEST_F(Broken, TheCheckBuildsNoOtherProgram) {
  const auto programs_built = [&](bool checks) {
    std::vector<std::string> built;
    const Context context = context_with({});
    Internals(context).edit_sources([&](const auto& kernel, auto&) {
      built.push_back(std::string(kernel.file()) + kernel.build_options());
    });
    if (!checks) Internals(context).skip_self_tests();
    ExactProduct(context, 2, 2, 2).enqueue(context);
    ExactProduct(context, 3, 3, 20000).enqueue(context);
    expect_right_product(context);
    expect_right_inverse(context, 4);
    EXPECT_EQ(Internals(context).tested_kernels(), checks ? built.size() : 0);
    return built;
  };
  EXPECT_EQ(programs_built(true), programs_built(false));
}

TEST_F(Broken, AWrongCopyOrFillGoesToTheNextFamily) {
  const Context context = context_with({"copy/", does_nothing, true});
  const DeviceMatrix a(Type::float32, HostMatrix(4, 4));
  const DeviceMatrix b(Type::float32, HostMatrix(4, 4));
  set_identity(context, a);
  copy(context, a, b);
  EXPECT_EQ(b.read(), identity(4));
  EXPECT_THAT(fallbacks(context),
              ElementsAre(is_switch("fill", Kernels::cpu, Kernels::local, "copy/fill.cl"),
                          is_switch("copy", Kernels::cpu, Kernels::local, "copy/copy.cl")));
}

TEST_F(Broken, AWrongInversionGoesToTheNextFamily) {
  const Context context = context_with({"elimination/", does_nothing, true});
  expect_right_inverse(context, 7);
  EXPECT_THAT(fallbacks(context),
              ElementsAre(is_switch("invert", Kernels::cpu, Kernels::local, "self-test")));
}

TEST_F(Broken, AWrongSolveGoesToTheNextFamily) {
  const Context context = context_with({"elimination/", does_nothing, true});
  const DeviceMatrix a(Type::float32, HostMatrix({{0, 2}, {4, 0}}));
  const DeviceMatrix x(Type::float32, HostMatrix(2, 1));
  solve(context, a, DeviceMatrix(Type::float32, HostMatrix({{6}, {20}})), x);
  EXPECT_EQ(x.read(), HostMatrix({{5}, {3}}));
  EXPECT_THAT(fallbacks(context),
              ElementsAre(is_switch("solve", Kernels::cpu, Kernels::local, "self-test")));
}

TEST_F(Broken, AWrongRefinementGoesToTheNextFamily) {
  const Context context = context_with({"refine/residual.cl", does_nothing, true});
  const HostMatrix a = random_matrix(random, Type::float32, 20, 20);
  const DeviceMatrix inverse(Type::float32, HostMatrix(20, 20));
  invert(context, DeviceMatrix(Type::float32, a), inverse, {.refine = true});
  EXPECT_LT(relative_error(inverse.read(), inverse_of(a)), 0x1p-23);
  EXPECT_THAT(fallbacks(context),
              ElementsAre(is_switch("refine", Kernels::cpu, Kernels::local, "self-test")));
}

TEST_F(Broken, AForcedFamilyIsAnErrorThatCarriesTheBuildLog) {
  const Context context = context_with({"gemm/", does_not_build}, {.kernels = Kernels::cpu});
  const ExactProduct product(context, 70, 50, 60);
  EXPECT_ERROR(product.enqueue(context), BuildError, "failed to build with \"-cl-std=");
  EXPECT_ERROR(product.enqueue(context), BuildError, "undeclared_name");
  EXPECT_EQ(product.c.read(), product.host_c);
  EXPECT_THAT(fallbacks(context), testing::IsEmpty());
}

TEST_F(Broken, AForcedFamilyThatComputesWronglyIsAnErrorEveryTime) {
  const Context context = context_with({"gemm/", doubles_alpha}, {.kernels = Kernels::cpu});
  const ExactProduct product(context, 70, 50, 60);
  for (int call = 0; call < 2; ++call) {
    EXPECT_ERROR(product.enqueue(context), BuildError, "self-test");
  }
  EXPECT_EQ(product.c.read(), product.host_c);
}

TEST_F(Broken, WithNowhereLeftToGoTheErrorListsEveryFailure) {
  const Context context = context_with({"", does_not_build}, {.emulate_double = true});
  const ExactProduct product(context, 3, 3, 3, Type::float64);
  EXPECT_THAT(
      [&] { product.enqueue(context); },
      testing::ThrowsMessage<BuildError>(AllOf(
          HasSubstr("gemm: no double kernels work on"), HasSubstr("\ncpu kernels: gemm/"),
          HasSubstr("\nlocal kernels: gemm/"),
          HasSubstr(runtime::is_built_with_clblast ? "emulated double" : "without CLBlast"))));
  EXPECT_ERROR(fill(context, 0, product.c), BuildError, "CLBlast cannot stand in");
  EXPECT_EQ(product.c.read(), product.host_c);
}

TEST_F(Broken, TheCInterfaceGivesTheReason) {
  const cltile_context context{context_with({"gemm/", does_not_build, true})};
  EXPECT_EQ(cltile_fallback_count(&context), 0);
  expect_right_product(context.context);
  cltile_fallback step{};
  ASSERT_EQ(cltile_fallback_count(&context), 1);
  ASSERT_EQ(cltile_fallback_get(&context, 0, &step), CLTILE_OK);
  EXPECT_STREQ(step.operation, "gemm");
  EXPECT_EQ(std::tuple(step.type, step.from, step.to),
            std::tuple(CLTILE_FLOAT, CLTILE_KERNELS_CPU, CLTILE_KERNELS_LOCAL));
  EXPECT_THAT(step.reason, HasSubstr("undeclared_name"));
  EXPECT_EQ(cltile_fallback_get(&context, 1, &step), CLTILE_INVALID_ARGUMENT);
}

#ifdef CLTILE_WITH_CLBLAST

TEST_F(Broken, WithEveryFamilyBrokenProductsAndUpdatesEndAtClblast) {
  const Context products = context_with({"gemm/", does_not_build});
  expect_right_product(products);
  EXPECT_THAT(fallbacks(products),
              ElementsAre(is_switch("gemm", Kernels::cpu, Kernels::local, "undeclared_name"),
                          is_switch("gemm", Kernels::local, Kernels::clblast, "undeclared_name")));

  const Context updates = context_with({"rank1/", does_nothing});
  const ExactProduct outer(updates, 9, 8, 1);
  rank1_update(updates, 2, outer.a, outer.b, outer.c);
  EXPECT_EQ(outer.c.read(), outer.expected + Number(2) * outer.host_c);
  EXPECT_THAT(fallbacks(updates).back(),
              is_switch("rank1_update", Kernels::local, Kernels::clblast, "self-test"));
}

TEST_F(Broken, InversionEndsAtOurEliminationOverClblast) {
  const Context context = context_with({});
  Internals(context).edit_sources([](const plan::KernelSpec& kernel, std::string& source) {
    if (kernel.group_size() == 1 ? kernel.file().starts_with("elimination/")
                                 : kernel.file().ends_with("/small.cl"))
      source = does_not_build;
  });
  expect_right_inverse(context, 60);
  EXPECT_THAT(fallbacks(context), testing::Contains(is_switch("invert", Kernels::local,
                                                              Kernels::clblast, "gpu/small.cl")));
}

#else

TEST_F(Broken, WithoutClblastItCannotBeForced) {
  EXPECT_ERROR(context_with({}, {.kernels = Kernels::clblast}), Unsupported, "without CLBlast");
}

#endif

}  // namespace
}  // namespace cltile::test
