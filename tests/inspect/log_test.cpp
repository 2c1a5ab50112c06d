#include <thread>

#include "host/internals.hpp"
#include "tests/inspect/gate.hpp"

namespace cltile::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class LogTest : public testing::Test {
 protected:
  Context logged(const cl::CommandQueue& queue, ContextOptions options = {}) {
    options.log_callback = [this](std::string_view line) { lines.emplace_back(line); };
    return Context(queue, options);
  }
  Event multiply(const Context& context, const WaitList& after = {}) const {
    return gemm(context, 2, a, a.transposed(), 0, c, after);
  }

  std::vector<std::string> lines;
  const DeviceMatrix a{Type::float32, HostMatrix(9, 6, 1), {.layout = row_major, .offset = 2}};
  const DeviceMatrix c{Type::float32, HostMatrix(9, 9)};
};

TEST_F(LogTest, GivesALinePerCallWithItsOperandsAndKernels) {
  const Kernels family = Internals(shared_context()).target().family;
  const Context context = logged(new_queue(), {.kernels = family});
  multiply(context);
  multiply(context);
  gemm(context, 0, a, a.transposed(), 1, c);
  context.finish();
  const std::string call =
      " gemm(a: 9×6 row-major float, offset 2; b: 6×9 column-major float, offset 2; "
      "c: 9×9 column-major float; alpha: 2; beta: 0) | " +
      std::string(name_of(family)) + " family | gemm_";
  EXPECT_THAT(lines, ElementsAre(AllOf(StartsWith("#1" + call), Not(HasSubstr("in memory")),
                                       ContainsRegex("WIDTH=[0-9]+.*[0-9] groups? of [0-9]")),
                                 AllOf(StartsWith("#2" + call), HasSubstr("cached in memory")),
                                 AllOf(StartsWith("#3 gemm"), HasSubstr("nothing to do"))));
}

TEST_F(LogTest, NamesARefusalAndItsCause) {
  const Context context = logged(new_queue());
  EXPECT_THROW(gemm(context, 1, a, a, 0, c), InvalidArgument);
  EXPECT_THROW(multiply(context, {cl_event{}}), InvalidArgument);
  EXPECT_THAT(lines, ElementsAre(HasSubstr("failed: a is 9×6, so b needs 6 rows"),
                                 HasSubstr("failed: event 0 of the wait list")));
}

TEST_F(LogTest, CountsNothingTwiceUnderAScratchLimit) {
  multiply(logged(new_queue(), {.scratch_limit = 1 << 28})).wait();
  EXPECT_THAT(lines, ElementsAre(Not(HasSubstr("times"))));
}

TEST_F(LogTest, GivesTheDeviceTimeWithoutWaitingForIt) {
  const Context context = logged(new_queue(CL_QUEUE_PROFILING_ENABLE));
  Gate gate;
  multiply(context, gate);
  EXPECT_THAT(lines, ElementsAre(StartsWith("#1 gemm")));
  gate.open();
  context.finish();
  EXPECT_THAT(lines, ElementsAre(StartsWith("#1 gemm"),
                                 ContainsRegex("^#1 took [0-9.]+ ms on the device$")));
}

TEST_F(LogTest, EdgeFallsSilentOnceTheContextIsGone) {
  Gate gate;
  const Event done = multiply(logged(new_queue(CL_QUEUE_PROFILING_ENABLE)), gate);
  gate.open();
  done.wait();
  EXPECT_EQ(lines.size(), 1U);
  EXPECT_EQ(c.read(), HostMatrix(9, 9, 12));
}

TEST_F(LogTest, EdgeTakesCallsFromManyThreads) {
  const Context context = logged(new_queue(CL_QUEUE_PROFILING_ENABLE));
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int call = 0; call < 10; ++call) multiply(context);
    });
  }
  threads.clear();
  context.finish();
  // Some runtimes give no times, so only the calls' own lines are counted.
  EXPECT_THAT(lines, testing::Contains(HasSubstr(" gemm(")).Times(40));
}

TEST_F(LogTest, LetsTheCallbackUseTheContextOrThrow) {
  std::optional<Context> context;
  std::size_t calls = 0;
  const auto callback = [&](std::string_view) {
    context->release_scratch();
    ++calls;
    throw std::runtime_error("from the callback");
  };
  context.emplace(new_queue(), ContextOptions{.log_callback = callback});
  multiply(*context).wait();
  EXPECT_EQ(calls, 1U);
  EXPECT_EQ(c.read(), HostMatrix(9, 9, 12));
}

TEST_F(LogTest, WritesToStandardErrorWithoutACallback) {
  testing::internal::CaptureStderr();
  download(Context(new_queue(), {.log = true}), MatrixView<float>(c), row_major);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "cltile: #1 download(from: 9×9 column-major float; host: row-major)\n");
}

}  // namespace
}  // namespace cltile::test
