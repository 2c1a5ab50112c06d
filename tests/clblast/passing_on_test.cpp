// Calls that go to CLBlast itself. Each routine that reaches it builds a program of CLBlast's, so
// the quick tests keep to the ones that cltile's fallback uses too.
#include <cltile/operations.hpp>

#include "tests/clblast/program.hpp"
#include "tests/support/scoped_variable.hpp"

namespace cltile::test {
namespace {

using testing::HasSubstr;

constexpr auto by_rows = CLBlastLayoutRowMajor;
constexpr auto as_is = CLBlastTransposeNo;

class PassingOn : public Program {
 protected:
  // A 2×2 product in one buffer, whose arguments a test changes.
  struct Gemm {
    std::size_t m = 2, k = 2, a_offset = 0, a_ld = 2, b_offset = 4, c_offset = 8, c_ld = 2;
    bool has_b = true;
  };

  CLBlastStatusCode call(const Gemm& gemm, cl_event* event = nullptr) {
    return CLBlastSgemm(by_rows, as_is, as_is, gemm.m, 2, gemm.k, 1, data(), gemm.a_offset,
                        gemm.a_ld, gemm.has_b ? data() : nullptr, gemm.b_offset, 2, 0, data(),
                        gemm.c_offset, gemm.c_ld, &queue(), event);
  }

  void expect_product(const Gemm& gemm) {
    const std::vector<Number> old = data.expected;
    for (const std::size_t i : {0, 1}) {
      for (const std::size_t j : {0, 1}) {
        const std::size_t a = gemm.a_offset + i * gemm.a_ld, b = gemm.b_offset + j;
        data.expected[gemm.c_offset + i * gemm.c_ld + j] =
            old[a] * old[b] + old[a + 1] * old[b + 2];
      }
    }
    EXPECT_TRUE(data.is_right(queue));
  }

  void expect_refusal(CLBlastStatusCode status,
                      const std::function<CLBlastStatusCode(cl_event*)>& bad_call) {
    cl_event event = nullptr;
    EXPECT_THAT(log_of([&] { EXPECT_EQ(bad_call(&event), status); }), HasSubstr("goes to CLBlast"));
    EXPECT_EQ(event, nullptr);
    EXPECT_TRUE(data.is_right(queue));
  }

  CLBlastStatusCode batch(const std::vector<std::size_t>& c_offsets, cl_event* event) {
    const std::vector<float> alphas(c_offsets.size(), 1), betas(c_offsets.size(), 0);
    const std::vector<std::size_t> a_offsets(c_offsets.size(), 0), b_offsets(c_offsets.size(), 4);
    return CLBlastSgemmBatched(by_rows, as_is, as_is, 2, 2, 2, alphas.data(), data(),
                               a_offsets.data(), 2, data(), b_offsets.data(), 2, betas.data(),
                               data(), c_offsets.data(), 2, c_offsets.size(), &queue(), event);
  }

  Array<float> data = array<float>(12);
};

TEST_F(PassingOn, BadArgumentsGetCLBlastsStatusAndChangeNothing) {
  const std::pair<Gemm, CLBlastStatusCode> cases[] = {
      {{.m = 0}, CLBlastInvalidDimension},           {{.k = 0}, CLBlastInvalidDimension},
      {{.a_ld = 1}, CLBlastInvalidLeadDimA},         {{.c_ld = 1}, CLBlastInvalidLeadDimC},
      {{.a_offset = 9}, CLBlastInsufficientMemoryA}, {{.c_offset = 9}, CLBlastInsufficientMemoryC},
      {{.has_b = false}, CLBlastInvalidMatrixB},
  };
  for (const auto& bad : cases) {
    expect_refusal(bad.second, [&](cl_event* event) { return call(bad.first, event); });
  }
}

TEST_F(PassingOn, NoQueueIsAnErrorAndNotTheDefaultDevice) {
  const cl::CommandQueue kept = std::exchange(queue, {});
  log_of([&] { EXPECT_EQ(call({}), CLBlastInvalidCommandQueue); });
  EXPECT_TRUE(data.is_right(kept));
}

TEST_F(PassingOn, CLBlastTakesAnOutputThatOverlapsAnInput) {
  const Gemm in_place{.c_offset = 0};
  cl::Event done;
  EXPECT_THAT(log_of([&] { EXPECT_EQ(call(in_place, &done()), CLBlastSuccess); }),
              HasSubstr("Gemm goes to CLBlast: gemm: c (from byte 0 of its buffer) overlaps a"));
  done.wait();
  expect_product(in_place);
}

TEST_F(PassingOn, ABadSettingIsNamedEvenWithoutTheLog) {
  const ScopedVariable log("CLTILE_LOG", "0"), kernels("CLTILE_KERNELS", "fastest");
  EXPECT_THAT(log_of([&] { EXPECT_EQ(call({}), CLBlastSuccess); }),
              HasSubstr("CLTILE_KERNELS is \"fastest\""));
  expect_product({});
  EXPECT_EQ(log_of([&] { EXPECT_EQ(call({}), CLBlastSuccess); }), "");
}

TEST_F(PassingOn, AFailureIsAStatusAndAMessage) {
  const ScopedVariable no_compile("CLTILE_NO_COMPILE", "1");
  EXPECT_THAT(log_of([&] { EXPECT_EQ(call({}), CLBlastOpenCLBuildProgramFailure); }),
              HasSubstr("cltile_clblast: Gemm failed: "));
  EXPECT_TRUE(data.is_right(queue));
}

TEST_F(PassingOn, TheFallbackOfAProgramsOwnContextMissesTheDropIn) {
  const Context own(queue, {.kernels = Kernels::clblast, .log_callback = [](std::string_view) {}});
  const auto square = [&](std::size_t at) {
    return MatrixView<float>(data(), row_major, 2, 2, 2, at);
  };
  EXPECT_EQ(log_of([&] { gemm(own, 1, square(0), square(4), 0, square(8)); }), "");
  expect_product({});
}

TEST_F(PassingOn, SlowBadArgumentsOfTheOtherRoutines) {
  constexpr auto upper = CLBlastTriangleUpper;
  const auto strided = [&](std::size_t c_stride, std::size_t count, cl_event* event) {
    return CLBlastSgemmStridedBatched(by_rows, as_is, as_is, 2, 2, 2, 1, data(), 0, 2, 0, data(), 4,
                                      2, 0, 0, data(), 8, 2, c_stride, count, &queue(), event);
  };
  expect_refusal(CLBlastInvalidBatchCount, [&](cl_event* event) { return strided(4, 0, event); });
  expect_refusal(CLBlastInsufficientMemoryC, [&](cl_event* event) { return strided(4, 2, event); });
  expect_refusal(CLBlastInvalidBatchCount, [&](cl_event* event) { return batch({}, event); });
  // The first product is in order, and must not run either.
  data = array<float>(16);
  expect_refusal(CLBlastInsufficientMemoryC, [&](cl_event* event) {
    return batch({12, 8, 17}, event);
  });
  expect_refusal(CLBlastInvalidIncrementX, [&](cl_event* event) {
    return CLBlastSgemv(by_rows, as_is, 2, 2, 1, data(), 0, 2, data(), 4, 0, 0, data(), 8, 1,
                        &queue(), event);
  });
  expect_refusal(CLBlastInsufficientMemoryScalar, [&](cl_event* event) {
    return CLBlastSdot(2, data(), 16, data(), 0, 1, data(), 4, 1, &queue(), event);
  });
  expect_refusal(CLBlastInsufficientMemoryY, [&](cl_event* event) {
    return CLBlastSger(by_rows, 2, 2, 1, data(), 0, 1, data(), 4, 12, data(), 8, 2, &queue(),
                       event);
  });
  expect_refusal(CLBlastInvalidDimension, [&](cl_event* event) {
    return CLBlastSsyr(by_rows, upper, 0, 1, data(), 0, 1, data(), 8, 2, &queue(), event);
  });
  expect_refusal(CLBlastInvalidDimension, [&](cl_event* event) {
    return CLBlastSsyrk(by_rows, upper, as_is, 2, 0, 1, data(), 0, 2, 0, data(), 8, 2, &queue(),
                        event);
  });
}

TEST_F(PassingOn, SlowTemporaryBufferThatIsTooSmall) {
  constexpr std::size_t n = 1201;  // past where CLBlast pads its operands
  const auto a = array<float>(n * n);
  data = array<float>(n * n);
  expect_refusal(CLBlastInsufficientMemoryTemp, [&](cl_event* event) {
    return CLBlastSgemmWithTempBuffer(by_rows, as_is, as_is, n, n, n, 1, a(), 0, n, a(), 0, n, 0,
                                      data(), 0, n, &queue(), event, array<float>(1)());
  });
}

TEST_F(PassingOn, SlowCLBlastTakesManySmallProductsOnlyIfTheyAreIrregular) {
  constexpr std::size_t count = 100;
  std::vector<std::size_t> offsets;
  for (std::size_t item = 0; item < count; ++item) offsets.push_back(8 + 4 * item);
  for (const bool is_regular : {true, false}) {
    data = array<float>(8 + 4 * count);
    const std::string log = log_of([&] { EXPECT_EQ(batch(offsets, nullptr), CLBlastSuccess); });
    EXPECT_THAT(log, HasSubstr(is_regular ? "batch 100 with stride 4" : "goes to CLBlast"));
    const std::vector<Number> old = data.expected;
    for (std::size_t at = 8; at < old.size(); ++at) {
      const std::size_t a = at & 2, b = 4 + (at & 1);
      data.expected[at] = old[a] * old[b] + old[a + 1] * old[b + 2];
    }
    EXPECT_TRUE(data.is_right(queue));
    std::ranges::reverse(offsets);
  }
}

TEST_F(PassingOn, SlowDoubleIsNeverEmulated) {
  const ScopedVariable emulate("CLTILE_EMULATE_DOUBLE", "1");
  double values[] = {1 + 0x1p-26, 1 + 0x1p-26, 0};
  const cl::Buffer buffer(context(), CL_MEM_COPY_HOST_PTR, sizeof values, values);
  EXPECT_THAT(log_of([&] {
                EXPECT_EQ(
                    CLBlastDdot(1, buffer(), 2, buffer(), 0, 1, buffer(), 1, 1, &queue(), nullptr),
                    CLBlastSuccess);
              }),
              HasSubstr("Dot goes to CLBlast: double would be emulated"));
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof values, values);
  EXPECT_EQ(values[2], 1 + 0x1p-25 + 0x1p-52);
}

}  // namespace
}  // namespace cltile::test
