// What CLBlast lacks, and must be made up for. Each of its programs takes seconds to build, so
// these tests keep to float and half; CI reruns the other suites on it in complex.
#ifdef CLTILE_WITH_CLBLAST

#include <clblast.h>

#include <limits>

#include "host/fallback/clblast.hpp"
#include "tests/fallback/faulty_driver.hpp"
#include "tests/inspect/gate.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/exact.hpp"
#include "tests/support/raw_buffer.hpp"

namespace cltile::test {
namespace {

const Context& on_clblast() {
  static const Context context(shared_context().queue(), {.kernels = Kernels::clblast});
  return context;
}

TEST(Clblast, AgreesWithOurKernelsWhenCalledDirectly) {
  constexpr std::size_t m = 83, n = 61, k = 129;
  Random random(10);
  const HostMatrix a = random_matrix(random, Type::float32, m, k);
  const HostMatrix b = random_matrix(random, Type::float32, k, n);
  const HostMatrix c = random_matrix(random, Type::float32, m, n);
  const DeviceMatrix left(Type::float32, a, {.offset = 3, .padding = 2});
  const DeviceMatrix right(Type::float32, b, {.offset = 5});
  const DeviceMatrix ours(Type::float32, c);
  const DeviceMatrix theirs(Type::float32, c);

  gemm(shared_context(), 1.5, left, right, 0.5, ours);
  rank1_update(shared_context(), 2, left.column(0), right.row(0), ours);
  cl_command_queue queue = shared_context().queue();
  constexpr auto plain = clblast::Transpose::kNo;
  ASSERT_EQ(clblast::Gemm(clblast::Layout::kColMajor, plain, plain, m, n, k, 1.5F, left.buffer(), 3,
                          m + 2, right.buffer(), 5, k, 0.5F, theirs.buffer(), 0, m, &queue),
            clblast::StatusCode::kSuccess);
  ASSERT_EQ(clblast::Ger(clblast::Layout::kColMajor, m, n, 2.0F, left.buffer(), 3, 1,
                         right.buffer(), 5, k, theirs.buffer(), 0, m, &queue),
            clblast::StatusCode::kSuccess);
  const Number each_side = (k + 4) * epsilon(Type::float32);
  const HostMatrix sizes = Number(3.5) * (absolute(a) * absolute(b)) + absolute(c);
  EXPECT_TRUE(is_within(ours.read(), theirs.read(), Number(2) * each_side * sizes));
}

TEST(Clblast, HalfIsSummedInFloatAcrossBlocksOfK) {
  const DeviceMatrix ones(Type::float16, HostMatrix(4096, 1, 1));
  const DeviceMatrix c(Type::float16, HostMatrix(1, 1));
  gemm(on_clblast(), 1, ones.transposed(), ones, 0, c);
  EXPECT_EQ(c.read(), HostMatrix(1, 1, 4096));
}

TEST(Clblast, LongSidesAreCutIntoBlocks) {
  for (const auto [m, n, k] : {std::array{1700U, 3U, 2U}, {3U, 1700U, 2U}, {3U, 2U, 3300U}}) {
    const ExactProduct product(on_clblast(), m, n, k);
    product.enqueue(on_clblast());
    EXPECT_EQ(product.c.read(), product.expected);
  }
}

TEST(Clblast, NegativeIncrementsAreStaged) {
  const RawBuffer<float> x({1, 2, 3});
  const RawBuffer<float> y({10, 20});
  const DeviceMatrix a(Type::float32, HostMatrix(3, 2));
  rank1_update(on_clblast(), 1, VectorView<float>(x, 3, -1), VectorView<float>(y, 2, -1), a);
  EXPECT_EQ(a.read(), HostMatrix({{60, 30}, {40, 20}, {20, 10}}));
}

TEST(Clblast, AlphaAndBetaOfZeroReadNothing) {
  const DeviceMatrix undefined(Type::float32,
                               HostMatrix(3, 3, std::numeric_limits<long double>::quiet_NaN()));
  const DeviceMatrix c(Type::float32, identity(3));
  gemm(on_clblast(), 0, undefined, undefined, 2, c);
  gemm(on_clblast(), 1, c, c, 0, undefined);
  EXPECT_EQ(undefined.read(), Number(4) * identity(3));
}

TEST(Clblast, WaitListsHoldOnAnOutOfOrderQueue) {
  const Context context(new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
                        {.kernels = Kernels::clblast});
  const ExactProduct product(context, 9, 8, 7);
  const DeviceMatrix c(Type::float32, HostMatrix(9, 8), {}, context);
  Gate gate;
  copy(context, product.c, c, gate);
  gemm(context, 2, product.a, product.b, -1, c);
  copy(context, c, product.c);
  gate.open();
  EXPECT_EQ(product.c.read(), product.expected);
}

TEST(Clblast, WhatItCannotDoIsRefusedByName) {
  const Context context(shared_context().queue(),
                        {.kernels = Kernels::clblast, .emulate_double = true});
  const ExactProduct product(context, 3, 3, 3, Type::float64);
  EXPECT_ERROR(product.enqueue(context), Unsupported,
               "gemm: CLBlast cannot compute in emulated double");
  EXPECT_ERROR(ExactProduct(context, 60, 60, 60, Type::float64).enqueue(context), Unsupported,
               "gemm: CLBlast cannot compute in emulated double");  // one that runs in plain pairs
  EXPECT_ERROR(invert(context, product.a, product.c), Unsupported, "invert: CLBlast cannot");
  EXPECT_EQ(product.c.read(), product.host_c);
  EXPECT_ERROR(Context({.kernels = Kernels::clblast, .no_compile = true}), Unsupported,
               "no_compile forbids");
}

TEST(Clblast, EachDirectKernelHasItsOwnSelfTest) {
  FaultyDriver driver;
  const Context context = falling_back({.kernels = Kernels::clblast});
  const ExactProduct product(context, 9, 9, 9);
  product.enqueue(context);
  const DeviceMatrix by_rows(Type::float32, product.host_a, {.layout = row_major});
  driver.on_launch = [&](const std::string& kernel) {
    driver.idle_kernel = kernel;
    return CL_SUCCESS;
  };
  EXPECT_ERROR(gemm(context, 1, by_rows, product.b, 0, product.c), BuildError,
               "CLBlast's direct kernel failed");
  EXPECT_EQ(product.c.read(), product.expected);
}

/// Sets some of a CLBlast kernel's float parameters, for as long as it lives.
class Overridden {
 public:
  using Parameters = std::unordered_map<std::string, std::size_t>;

  Overridden(const char* kernel, Parameters changes) : kernel_(kernel) {
    clblast::RetrieveParameters(shared_context().device(), kernel, clblast::Precision::kSingle,
                                stock_);
    changes.insert(stock_.begin(), stock_.end());
    set(changes);
  }
  Overridden(const Overridden&) = delete;
  Overridden& operator=(const Overridden&) = delete;
  ~Overridden() { set(stock_); }

 private:
  void set(const Parameters& values) const {
    EXPECT_EQ(clblast::OverrideParameters(shared_context().device(), kernel_,
                                          clblast::Precision::kSingle, values),
              clblast::StatusCode::kSuccess);
  }

  const char* kernel_;
  Parameters stock_;
};

TEST(Clblast, ParametersThatMakeItsIndirectKernelWrongStillGiveRightNumbers) {
  const Overridden threshold("GemmRoutine", {{"XGEMM_MIN_INDIRECT_SIZE", 24}});
  const Overridden tiles("Xgemm", {{"GEMMK", 1},
                                   {"MWG", 32},
                                   {"NWG", 16},
                                   {"KWG", 1},
                                   {"KWI", 1},
                                   {"KREG", 4},
                                   {"MDIMA", 4},
                                   {"MDIMC", 4},
                                   {"NDIMB", 4},
                                   {"NDIMC", 4},
                                   {"SA", 0},
                                   {"SB", 0},
                                   {"STRM", 0},
                                   {"STRN", 0},
                                   {"VWM", 1},
                                   {"VWN", 1}});
  const Context context = falling_back({.kernels = Kernels::clblast});
  for (const auto [m, n, k] : {std::array{100U, 75U, 60U}, {65U, 129U, 33U}}) {
    const ExactProduct product(context, m, n, k);
    product.enqueue(context);
    EXPECT_EQ(product.c.read(), product.expected);
  }
  Random random(14);
  const std::vector<HostMatrix> batch = integer_batch(random, Type::float32, 30, 30, 2);
  const DeviceMatrix a(Type::float32, batch);
  const DeviceMatrix squares(Type::float32, batch);
  gemm(context, 1, a, a, 0, squares);
  EXPECT_THAT(squares.read_batch(), testing::ElementsAre(batch[0] * batch[0], batch[1] * batch[1]));
}

TEST(Clblast, AnIndirectKernelThatFailsItsSelfTestLeavesTheWorkToTheDirectOne) {
  FaultyDriver driver;
  driver.idle_kernel = "Xgemm";
  const Context context = falling_back({.kernels = Kernels::clblast});
  const auto n = static_cast<std::size_t>(
      fallback::clblast_tuning(context.session(), Type::float32).indirect_side);
  const Matrix<float> a(context, n, n);
  const Matrix<float> c(context, n, n);
  a.upload(std::vector<float>(n * n, 2));
  gemm(context, 1, a, a, 0, c);
  EXPECT_EQ(c.download(), std::vector(n * n, static_cast<float>(4 * n)));
  EXPECT_THAT(fallbacks(context),
              testing::ElementsAre(
                  is_switch("gemm", Kernels::clblast, Kernels::clblast, "indirect kernel failed")));
}

// Only products this large reach the kernels that need padded copies.
TEST(Clblast, SlowItsTemporariesComeFromScratchMemoryAndCountTowardsTheCap) {
  constexpr std::size_t n = 1601;
  const Matrix<float> a(on_clblast(), n, n);
  const Matrix<float> c(on_clblast(), n, n);
  fill(on_clblast(), 2, a);
  fill(on_clblast(), std::numeric_limits<double>::quiet_NaN(), c);
  on_clblast().release_scratch();
  gemm(on_clblast(), 1, a, a, 0, c);
  EXPECT_EQ(c.download(), std::vector<float>(n * n, 4 * n));
  const std::size_t needed = on_clblast().scratch_size();
  EXPECT_GT(needed, 2 * n * n * sizeof(float));
  EXPECT_LE(needed, std::size_t{64} << 20);

  const Context capped(on_clblast().queue(),
                       {.kernels = Kernels::clblast, .scratch_limit = needed - 1});
  EXPECT_THROW(gemm(capped, 3, a, a, 0, c), OutOfMemory);
  EXPECT_EQ(c.download(), std::vector<float>(n * n, 4 * n));
}

}  // namespace
}  // namespace cltile::test

#endif
