// Verify mode from end to end, with kernels that are right and kernels that are broken.
#include <thread>

#include "host/internals.hpp"
#include "tests/inspect/gate.hpp"
#include "tests/support/broken_kernels.hpp"
#include "tests/support/products.hpp"

namespace cltile::test {
namespace {

const Context& verifying_context() {
  static const Context context(shared_context().queue(), {.verify = true});
  return context;
}

Context broken_context(const Breakage& breakage, ContextOptions options = {}) {
  options.kernels = Internals(shared_context()).target().family;  // forced, and never CLBlast
  options.verify = true;
  Context context(shared_context().queue(), options);
  break_kernels(context, breakage);
  Internals(context).skip_self_tests();
  return context;
}

template <class... Parts>
auto raises_alarm(const Parts&... parts) {
  return testing::ThrowsMessage<VerifyError>(testing::AllOf(testing::HasSubstr(parts)...));
}

const Breakage doubled_update{"rank1/", "alpha.x *= 2;"};

struct OnesUpdate {
  Event operator()(const Context& context, const WaitList& after = {}) const {
    return rank1_update(context, 1, x, x, a, after);
  }

  DeviceMatrix x{Type::float32, HostMatrix(3, 1, 1)};
  DeviceMatrix a{Type::float32, HostMatrix(3, 3)};
};

TEST(Verify, CatchesAProductThatIsOffByAThousandth) {
  const Context context = broken_context({"gemm/", "alpha.x *= 1.001f;"});
  Random random(1);
  EXPECT_THAT(
      [&] { product_is_right(random, {.m = 9, .n = 450, .k = 6}, context); },
      raises_alarm("gemm(a: 9×6 column-major float; b: 6×450", "wrong result", "should be"));
}

TEST(Verify, CatchesAWrongRank1Update) {
  const Context context = broken_context(doubled_update);
  const OnesUpdate update;
  EXPECT_THAT([&] { update(context); },
              raises_alarm("rank1_update(", "element (0, 0) is 2, but should be 1 ±"));
  EXPECT_THAT([&] { hermitian_rank1_update(context, 1, update.x, update.a, Triangle::lower); },
              raises_alarm("hermitian_rank1_update(", "lower triangle"));
}

TEST(Verify, CatchesAnInverseOfTheWrongMatrix) {
  const Context context = broken_context(
      {"elimination/", "a_shape.row_step = 2; a_shape.col_step = 1;"});  // transposed
  const DeviceMatrix a(Type::float32, HostMatrix{{1, 2}, {3, 4}});
  const DeviceMatrix x(Type::float32, HostMatrix(2, 2));
  EXPECT_THAT([&] { invert(context, a, x); }, raises_alarm("invert(a: 2×2", "relative error"));
}

TEST(Verify, CatchesASolutionOfTheWrongSystem) {
  const DeviceMatrix a(Type::float32, HostMatrix{{1, 2}, {3, 4}});
  const DeviceMatrix b(Type::float32, transposed({{5, 6}})), x(Type::float32, HostMatrix(2, 1));
  EXPECT_EQ(solve(verifying_context(), a, b, x).info, 0);
  const Context context =
      broken_context({"elimination/", "a_shape.row_step = 2; a_shape.col_step = 1;"});
  EXPECT_THAT([&] { solve(context, a, b, x); }, raises_alarm("solve(a: 2×2", "residual"));
}

TEST(Verify, CatchesSingularValuesOfPartOfTheMatrix) {
  const DeviceMatrix a(Type::float32, HostMatrix{{1, 2}, {3, 4}});
  EXPECT_EQ(singular_values(verifying_context(), a).size(), 2);
  const Context context = broken_context({"svd/bisect", "vectors_shape.offset += 1;"});
  EXPECT_THAT([&] { singular_values(context, a); }, raises_alarm("singular_values(a: 2×2"));
}

TEST(Verify, ReportsACallBehindAUserEventOnceItHasRun) {
  const Context context = broken_context(doubled_update);
  const OnesUpdate update;
  Gate gate;
  update(context, gate);
  update(context);
  gate.open();
  EXPECT_THAT([&] { context.finish(); }, raises_alarm("is 2, but should be 1"));
  EXPECT_THAT([&] { context.finish(); }, raises_alarm("is 4, but should be 3"));
  context.finish();
}

TEST(Verify, LogsAnAlarmThatNoCallIsLeftToRaise) {
  std::string last;
  const OnesUpdate update;
  {
    const Context context =
        broken_context(doubled_update, {.log_callback = [&](auto line) { last = line; }});
    Gate gate;
    const Event done = update(context, gate);
    gate.open();
    done.wait();
  }
  EXPECT_THAT(last, testing::HasSubstr("gave a wrong result"));
}

TEST(Verify, SurvivesAUserEventThatItIsNotToldOf) {
  const OnesUpdate update;
  Gate gate;
  cl_event hidden = gate.get();
  clEnqueueBarrierWithWaitList(shared_context().queue(), 1, &hidden, nullptr);
  update(Context(shared_context().queue(), {.verify = true}));
  gate.open();
  EXPECT_EQ(update.a.read(), HostMatrix(3, 3, 1));
}

TEST(VerifyEdge, AcceptsThreadsThatUpdateOneMatrix) {
  const OnesUpdate update;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int call = 0; call < 10; ++call) EXPECT_NO_THROW(update(verifying_context()));
    });
  }
  threads.clear();
  EXPECT_EQ(update.a.read(), HostMatrix(3, 3, 40));
}

TEST(Verify, AcceptsBuffersThatTheHostMayNotRead) {
  const OnesUpdate update;
  const cl::Buffer buffer(cl::Context(shared_context().opencl_context(), true),
                          CL_MEM_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS, 9 * sizeof(float));
  const MatrixView<float> c(buffer, row_major, 3, 3);
  gemm(verifying_context(), 1, update.x, update.x.transposed(), 0, c);
  EXPECT_TRUE(
      compare(shared_context(), c, DeviceMatrix(Type::float32, HostMatrix(3, 3, 1))).equal());
}

class VerifyProperty : public testing::TestWithParam<Type> {
 protected:
  // Each row and column has a scale of its own, out to both ends of the type's range.
  HostMatrix extreme(std::size_t rows, std::size_t cols, bool with_specials) {
    const int range = type == Type::float16 ? 16 : real_type(type) == Type::float32 ? 128 : 1024;
    const int reach = 1 + static_cast<int>(random() % range);
    const auto exponents = [&](std::size_t count) {
      std::vector<int> drawn(count);
      for (int& exponent : drawn) exponent = static_cast<int>(random() % reach) - reach / 2;
      return drawn;
    };
    const std::vector<int> down = exponents(rows);
    const std::vector<int> across = exponents(cols);
    const int shift = random() % 3 == 0 ? -range : 0;
    HostMatrix a = random_matrix(random, type, rows, cols);
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t j = 0; j < cols; ++j)
        a(i, j) *= std::ldexp(1.0L, down[i] + across[j] + shift);
    }
    if (with_specials) {
      using Limits = std::numeric_limits<long double>;
      a(random() % rows, random() % cols) = random() % 2 ? Limits::infinity() : Limits::quiet_NaN();
    }
    return a;
  }
  DeviceMatrix placed(std::size_t rows, std::size_t cols, bool is_input = true) {
    return {type, extreme(rows, cols, random() % 8 == 0), random_placement(random, is_input)};
  }

  const Type type = GetParam();
  Random random{7};
};

TEST_P(VerifyProperty, RaisesNoAlarmOnOverflowUnderflowOrNan) {
  const Context& context = verifying_context();
  const std::array<Scalar, 5> scalars{0, 1, -1e30, 1e-42, Scalar(0.3, is_complex(type) ? 2 : 0)};
  const auto scalar = [&] { return scalars[random() % scalars.size()]; };
  for (int round = 0; round < 300; ++round) {
    const std::array side{1 + random() % 9, 1 + random() % 9, 1 + random() % 9};
    const DeviceMatrix c = placed(side[0], side[1], false);
    const DeviceMatrix square = placed(side[0], side[0], false);
    const DeviceMatrix x = placed(side[0], 1);
    ASSERT_NO_THROW({
      gemm(context, scalar(), placed(side[0], side[2]), placed(side[2], side[1]), scalar(), c);
      rank1_update(context, scalar(), x, placed(1, side[1]), c);
      if (type != Type::float16) enqueue_invert(context, placed(side[0], side[0]), square);
      symmetric_rank1_update(context, scalar(), x, square, Triangle::upper);
      hermitian_rank1_update(context, scalar().re, x, square, Triangle::lower);
    }) << "in round "
       << round;
  }
}

// Two types cover both widths and both fields. Each further one costs several programs.
std::vector<Type> verified_types() {
  if (tests_everything()) return tested_types();
  return {Type::float32, Type::complex128};
}

INSTANTIATE_TEST_SUITE_P(Types, VerifyProperty, testing::ValuesIn(verified_types()), type_label);

}  // namespace
}  // namespace cltile::test
