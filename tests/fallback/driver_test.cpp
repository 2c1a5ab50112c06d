// Faults of real drivers, staged on this one.
#include "host/fallback/route.hpp"
#include "host/ops/copy/plan.hpp"
#include "host/ops/copy/self_test.hpp"
#include "host/ops/steps.hpp"
#include "host/plan/recorded_gpus.hpp"
#include "host/runtime/bundle.hpp"
#include "host/runtime/compiler.hpp"
#include "host/runtime/sources.hpp"
#include "tests/fallback/faulty_driver.hpp"
#include "tests/support/errors.hpp"

#include "host/internals.hpp"

namespace cltile::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

void expect_exact_product(const Context& context) {
  const ExactProduct product(context, 70, 50, 60);
  product.enqueue(context);
  EXPECT_EQ(product.c.read(), product.expected);
}

class Driver : public testing::Test {
 protected:
  void SetUp() override {
    if (falling_back().kernels() != Kernels::cpu) GTEST_SKIP() << "these need a CPU device";
  }

  static FaultyDriver::Refusal refusing(const std::string& text, cl_int code) {
    return [=](const std::string& subject) {
      return subject.find(text) == std::string::npos ? CL_SUCCESS : code;
    };
  }
  static void expect_a_switch_to_local(const char* reason) {
    const Context context = falling_back();
    expect_exact_product(context);
    EXPECT_THAT(fallbacks(context),
                ElementsAre(is_switch("gemm", Kernels::cpu, Kernels::local, reason)));
  }

  FaultyDriver driver;
};

TEST_F(Driver, ACompilerThatGivesUpWithAnyCodeLeadsToTheNextFamily) {
  driver.on_build = refusing("-DGROUP=1 ", CL_OUT_OF_HOST_MEMORY);
  expect_a_switch_to_local("clBuildProgram failed with CL_OUT_OF_HOST_MEMORY");
}

TEST_F(Driver, AKernelThatCannotBeMadeLeadsToTheNextFamily) {
  driver.on_create = refusing("gemm_cpu", CL_INVALID_KERNEL);
  expect_a_switch_to_local("clCreateKernel failed with CL_INVALID_KERNEL");
}

TEST_F(Driver, ALaunchRefusedInTheSelfTestLeadsToTheNextFamily) {
  driver.on_launch = refusing("gemm_cpu", CL_OUT_OF_RESOURCES);
  expect_a_switch_to_local("clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES");
  EXPECT_ERROR(expect_exact_product(falling_back({.no_fallback = true})), BuildError,
               "the driver refused gemm/cpu.cl");
}

TEST_F(Driver, OneRefusalIsNotHeldAgainstAKernel) {
  driver.on_launch = [code = CL_OUT_OF_RESOURCES](const auto&) mutable {
    return std::exchange(code, CL_SUCCESS);
  };
  const Context context = falling_back();
  expect_exact_product(context);
  EXPECT_THAT(fallbacks(context), IsEmpty());
}

TEST_F(Driver, EveryKernelOfEveryOperationRunsInASelfTestFirst) {
  const Context context = falling_back();
  Random random(13);
  const auto matrices = [&](std::size_t rows, std::size_t cols, std::size_t batch = 1) {
    std::vector<HostMatrix> items;
    while (items.size() < batch) items.push_back(random_matrix(random, Type::float32, rows, cols));
    return DeviceMatrix(Type::float32, items);
  };
  for (const auto [m, n, k] :
       {std::array{70U, 50U, 60U}, {2U, 2U, 2U}, {3U, 3U, 20000U}, {9U, 9U, 0U}}) {
    gemm(context, 1, matrices(k, m).transposed(), matrices(k, n), 2, matrices(m, n));
    rank1_update(context, 1, matrices(m, 1), matrices(900, 1), matrices(m, 900));
  }
  for (const auto [n, batch] : {std::array<std::size_t, 2>{3, 100},
                                {40, 1},
                                {first_blocked_size(Type::float32, context), 1}}) {
    const DeviceMatrix a = matrices(n, n, batch);
    solve(context, a, matrices(n, 2, batch), matrices(n, 2, batch));
    singular_values(context, a);
    invert(context, a, a, {.refine = true});
  }
  singular_values(context, matrices(20000, 3));
  EXPECT_GT(driver.first_queues.size(), 10);
  for (const auto& [kernel, queue] : driver.first_queues) {
    EXPECT_NE(queue, context.queue())
        << cl::Kernel(kernel, true).getInfo<CL_KERNEL_FUNCTION_NAME>();
  }
}

// Its kernel for a CPU is one that only operands at far offsets get, and samples have none.
struct FarFillStep : fallback::Fill {
  static constexpr auto last_resort = fallback::LastResort::local_family;

  plan::SweepPlan plan(const plan::Target& target) const {
    plan::SweepPlan sweep = plan::plan_fill(target, a.type, a.shape);
    if (target.family == Kernels::cpu && a.shape.offset > 1000)
      sweep.launch.kernel = sweep.launch.kernel.with({{"FAR", 1}});
    return sweep;
  }
  void launch(runtime::Call& call, const plan::SweepPlan& plan) const {
    EXPECT_NE(plan.launch.kernel.defines().back().name, "FAR");
    if (!call.is_live()) ops::enqueue_fill(call, diagonal, elsewhere, a);
  }
};

TEST_F(Driver, AKernelThatNoSampleReachesNeverRuns) {
  const Context context = falling_back();
  runtime::Operand far{nullptr, Type::float32, plan::Shape::column_major(9, 9, 1)};
  far.shape.offset = 2000;
  runtime::run_call(context, {}, [&](runtime::Call& call) {
    fallback::run(call, FarFillStep{{1, 0, far}});
  });
  EXPECT_THAT(fallbacks(context),
              ElementsAre(is_switch("fill", Kernels::cpu, Kernels::local, "no self-test reaches")));
}

// The device claims a fused multiply-add, and rounds twice.
class UnfusedFma : public Driver {
 protected:
  UnfusedFma() {
    Internals(context).facts().fp32.fused_multiply_add = true;
    Internals(context).edit_sources([](const plan::KernelSpec&, std::string& source) {
      source.insert(
          0,
          "#pragma OPENCL FP_CONTRACT OFF\n#undef fma\n#define fma(x, y, z) ((x) * (y) + (z))\n");
    });
  }

  template <class Operation>
  void expect_all_digits(std::size_t side, std::size_t k, Number beta, const char* name,
                         const Operation& operation) {
    Random random(12);
    const HostMatrix a = random_matrix(random, Type::float64, side, k);
    const HostMatrix b = random_matrix(random, Type::float64, k, side);
    const HostMatrix c = random_matrix(random, Type::float64, side, side);
    const DeviceMatrix result(Type::float64, c);
    operation(DeviceMatrix(Type::float64, a), DeviceMatrix(Type::float64, b), result);
    EXPECT_LT(relative_error(result.read(), a * b + beta * c), 0x1p-40);
    EXPECT_THAT(fallbacks(context),
                ElementsAre(is_switch(name, Kernels::cpu, Kernels::cpu, "self-test")));
  }
  void expect_all_digits_of_product(std::size_t side, std::size_t k) {
    expect_all_digits(side, k, 0.7, "gemm", [&](const View& a, const View& b, const View& c) {
      gemm(context, 1, a, b, 0.7, c);
    });
  }

  Context context = falling_back({.emulate_double = true});
};

TEST_F(UnfusedFma, AnUpdateDoesWithoutIt) {
  expect_all_digits(40, 1, 1, "rank1_update", [&](const View& x, const View& y, const View& a) {
    rank1_update(context, 1, x, y, a);
  });
}
TEST_F(UnfusedFma, ScalingDoesWithoutIt) { expect_all_digits_of_product(40, 0); }
TEST_F(UnfusedFma, SlowAProductDoesWithoutIt) { expect_all_digits_of_product(20, 20); }
TEST_F(UnfusedFma, SlowAProductInPlainPairsDoesWithoutIt) { expect_all_digits_of_product(60, 60); }

TEST(LargeBuffers, OnlyIntelsGpusBeforeXeHpcNeedTheOption) {
  std::vector<std::string_view> names;
  for (const plan::RecordedGpu& gpu : plan::recorded_gpus) {
    DeviceFacts facts = gpu.facts();
    EXPECT_FALSE(plan::needs_large_buffer_option(facts, facts.max_allocation));
    facts.max_allocation = std::uint64_t{16} << 30;
    if (plan::needs_large_buffer_option(facts, std::uint64_t{4} << 30)) names.push_back(gpu.name);
  }
  EXPECT_THAT(names, ElementsAre("UHD 630", "Iris Xe", "Arc A770", "Meteor Lake", "Arrow Lake-H",
                                 "Ice Lake"));
}

// The device is given the facts of such a GPU, with a limit of 4 MiB, and `large` is past that.
class LargeBuffer : public Driver {
 protected:
  static constexpr std::size_t limit = 4 << 20;

  LargeBuffer() { driver.large_buffer = large.buffer(); }

  static Context like_that_gpu(const ContextOptions& options = {}) {
    Context context = falling_back(options);
    DeviceFacts& facts = Internals(context).facts();
    facts.vendor = Vendor::intel;
    facts.kind = DeviceKind::gpu;
    facts.subgroup_sizes = {8, 16, 32};
    facts.max_allocation = limit;
    return context;
  }

  const ExactProduct product{shared_context(), 70, 50, 60};
  const DeviceMatrix large{Type::float32, product.host_c, {.offset = limit / sizeof(float)}};
};

TEST_F(LargeBuffer, OnlyCallsThatHaveOnePayForIt) {
  const Context context = like_that_gpu();
  expect_exact_product(context);
  EXPECT_THAT(driver.built_for_large_buffers, IsEmpty());
  gemm(context, 2, product.a, product.b, -1, large);
  EXPECT_EQ(large.read(), product.expected);
  EXPECT_THAT(fallbacks(context), IsEmpty());
}

TEST_F(LargeBuffer, AFallbackReachesItToo) {
  driver.on_create = refusing("gemm_cpu", CL_INVALID_KERNEL);
  gemm(like_that_gpu(), 2, product.a, product.b, -1, large);
  EXPECT_EQ(large.read(), product.expected);
}

#ifdef CLTILE_WITH_CLBLAST
TEST_F(LargeBuffer, ClblastNeverSeesIt) {
  gemm(like_that_gpu({.kernels = Kernels::clblast}), 2, product.a, product.b, -1, large);
  EXPECT_EQ(large.read(), product.expected);
}
#endif

TEST_F(LargeBuffer, ABundleServesItOnlyIfItWasCompiledWithTheOption) {
  const Context maker = falling_back();
  const plan::KernelSpec spec = plan::plan_fill(Internals(maker).target(), Type::float32,
                                                plan::Shape::column_major(70, 50, 1))
                                    .launch.kernel;
  const runtime::Compiler compiler(cl::Context(maker.opencl_context(), true),
                                   cl::Device(maker.device(), true));
  const cl::Kernel kernel =
      compiler.from_source(spec, runtime::expanded_source(spec.file()), "").kernel;
  runtime::Bundle bundle{.target = runtime::identity_of(maker.facts())};
  bundle.programs[runtime::program_name(spec)] = {runtime::source_digest(spec.file()).value(),
                                                  compiler.binary_of(kernel)};
  const auto fill_from_bundle = [&] {
    const std::string bytes = runtime::encode_bundle(bundle);
    fill(like_that_gpu({.bundle = std::as_bytes(std::span(bytes)), .no_compile = true}), 7, large);
  };
  EXPECT_ERROR(fill_from_bundle(), BuildError, "--options=-cl-intel-greater-than-4GB");
  bundle.options = plan::large_buffer_option;
  fill_from_bundle();
  EXPECT_EQ(large.read(), HostMatrix(70, 50, 7));
}

}  // namespace
}  // namespace cltile::test
