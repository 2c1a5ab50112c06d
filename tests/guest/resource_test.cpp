// References, allocations, scratch memory and the standard streams.
#include "tests/guest/watched_opencl.hpp"
#include "tests/guest/workload.hpp"
#include "tests/inspect/gate.hpp"
#include "tests/support/errors.hpp"

namespace cltile::test {
namespace {

using testing::IsEmpty;

TEST(Watch, SeesALeak) {
  const Watch watch;
  cl_event event = clCreateUserEvent(shared_context().opencl_context(), nullptr);
  EXPECT_THAT(watch.leaks(), testing::ElementsAre(testing::Pair("clCreateUserEvent", 1)));
  clSetUserEventStatus(event, CL_COMPLETE);
  clReleaseEvent(event);
}

// A build takes tens of milliseconds even from a cache, so only some of the contexts run a kernel.
void expect_nothing_left_of_a_thousand_contexts(int kernel_every) {
  const cl::CommandQueue queue = new_queue();
  const Workload workload{Context(queue)};
  const Vector<float> x(Context(queue), 1);
  const Watch watch;
  for (int round = 0; round < 1000; ++round) {
    const Context context(queue);
    context.reserve_scratch(1024);
    upload(context, std::vector{static_cast<float>(round)}, x.view());
    ASSERT_EQ(download(context, x.view()).at(0), round);
    if (round % kernel_every == 1) fill(context, 0, x);
    if (round == 0) workload.run(context);
  }
  EXPECT_THAT(watch.leaks(), IsEmpty());
  EXPECT_GE(watch.count("clRetainCommandQueue"), 1000);
}

TEST(References, AThousandContextsLeaveNone) { expect_nothing_left_of_a_thousand_contexts(100); }
TEST(References, SlowAThousandContextsWithKernelsLeaveNone) {
  expect_nothing_left_of_a_thousand_contexts(2);
}

TEST(References, AContextOfItsOwnMakingLeavesNone) {
  const Watch watch;
  {
    const Context context;
    const Matrix<float> a(context, 3, 3);
    set_identity(context, a);
    EXPECT_EQ(a.map()[4], 1);
  }
  EXPECT_EQ(watch.count("clCreateContext"), 1);
  EXPECT_THAT(watch.leaks(), IsEmpty());
}

TEST(WarmCalls, AllocateCompileAndCheckNothing) {
  const Workload workload(shared_context(), 300);
  workload.run(shared_context());
  const Watch watch;
  workload.run(shared_context());
  EXPECT_GT(watch.count("clEnqueueNDRangeKernel"), 4);
  for (const char* function :
       {"clCreateBuffer", "clBuildProgram", "clCreateKernel", "clCreateCommandQueue"}) {
    EXPECT_EQ(watch.count(function), 0) << function;
  }
}

TEST(Streams, NothingIsPrintedOnSuccessOrRefusal) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  {
    const Context context(new_queue());
    Workload(context).run(context);
    const DeviceMatrix zero(Type::float32, HostMatrix(5, 5), {}, context);
    EXPECT_THROW(invert(context, zero, zero), SingularError);
    EXPECT_THROW(copy(context, zero, zero), InvalidArgument);
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
}

// In place and too large for one launch: it takes scratch memory in several steps.
class ScratchMemory : public testing::Test {
 protected:
  ScratchMemory() {
    context.release_scratch();
    invert(context, a, a);
    needed = context.scratch_size();
  }
  Context capped_at(std::size_t limit) const {
    return Context(context.queue(), {.scratch_limit = limit});
  }

  static constexpr std::size_t n = 300;
  const Context& context = shared_context();
  const DeviceMatrix a{Type::float32, transposed(cycle(n))};
  std::size_t needed = 0;
};

TEST_F(ScratchMemory, WhatACallNeededCanBeReservedAhead) {
  EXPECT_GT(needed, n * n * sizeof(float));
  context.release_scratch();
  EXPECT_EQ(context.scratch_size(), 0);
  context.reserve_scratch(needed);
  context.reserve_scratch(1);
  const Watch watch;
  invert(context, a, a);
  EXPECT_EQ(watch.count("clCreateBuffer"), 0);
  EXPECT_EQ(context.scratch_size(), needed);
}

TEST_F(ScratchMemory, EdgeACallMayUseAllOfTheCap) {
  const Context capped = capped_at(needed);
  invert(capped, a, a);
  EXPECT_EQ(a.read(), transposed(cycle(n)));
  EXPECT_EQ(capped.scratch_size(), needed);
}

TEST_F(ScratchMemory, EdgeACallOverTheCapEnqueuesNothing) {
  const Context capped = capped_at(needed - 1);
  const std::string message = "this needs " + std::to_string(needed) +
                              " bytes of scratch memory, but the context's limit is " +
                              std::to_string(needed - 1);
  EXPECT_ERROR(invert(capped, a, a), OutOfMemory, message);
  EXPECT_EQ(a.read(), cycle(n));
  EXPECT_EQ(capped.scratch_size(), 0);

  const Watch watch;
  EXPECT_ERROR(invert(capped, a, a), OutOfMemory, message);
  EXPECT_EQ(watch.count("clEnqueueNDRangeKernel"), 0);
  const View corner = a.block(0, 1, 4, 4);
  EXPECT_EQ(invert(capped, corner, corner).rcond, 1);
}

TEST_F(ScratchMemory, AReservationThatTheDeviceCannotMeetChangesNothing) {
  EXPECT_ERROR(context.reserve_scratch(std::numeric_limits<std::size_t>::max()), OutOfMemory,
               "but the device's largest buffer has");
  EXPECT_EQ(context.scratch_size(), needed);
}

}  // namespace
}  // namespace cltile::test
