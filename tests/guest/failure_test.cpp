// Each OpenCL call of a job fails in turn. The job must throw one of the library's errors or else
// succeed, the context must work afterwards, and nothing may leak.
#include <set>

#include "host/internals.hpp"
#include "tests/guest/watched_opencl.hpp"
#include "tests/guest/workload.hpp"
#include "tests/inspect/gate.hpp"

namespace cltile::test {
namespace {

using Functions = std::set<std::string>;
using testing::IsSupersetOf;

// Runs a job with one failure.
class Attempt {
 public:
  Attempt(Watch& watch, std::size_t calls) : watch_(watch), calls_(calls) {}

  /// Whether the job succeeded all the same.
  template <class Job>
  bool operator()(const Job& job) {
    watch_.fail_after(calls_);
    try {
      job();
      failed_function = watch_.disarm();
      return true;
    } catch (const Error& error) {
      failed_function = watch_.disarm();
      EXPECT_NE(failed_function, "") << error.what();
      EXPECT_THAT(error.status(), testing::AnyOf(CLTILE_DEVICE_ERROR, CLTILE_OUT_OF_MEMORY))
          << error.what();
      return false;
    }
  }

  std::string failed_function;

 private:
  Watch& watch_;
  std::size_t calls_;
};

// Repeats `round` with ever later failures, until its job ends first. Gives the functions failed.
template <class Round>
Functions fail_each_call(const Round& round) {
  Functions failed;
  for (std::size_t calls = 0; !testing::Test::HasFailure(); ++calls) {
    SCOPED_TRACE("failing call " + std::to_string(calls));
    Watch watch;
    Attempt attempt(watch, calls);
    round(attempt);
    EXPECT_THAT(watch.leaks(), testing::IsEmpty()) << "after " << attempt.failed_function;
    if (attempt.failed_function.empty()) break;
    failed.insert(attempt.failed_function);
  }
  return failed;
}

TEST(Failures, WhileAContextIsMade) {
  const Functions failed =
      fail_each_call([](Attempt& attempt) { attempt([] { const Context context; }); });
  EXPECT_THAT(failed, IsSupersetOf({"clGetPlatformIDs", "clGetDeviceIDs", "clGetDeviceInfo",
                                    "clCreateContext", "clCreateCommandQueue"}));
}

TEST(Failures, WhileAKernelIsBuiltAndChecked) {
  const DeviceMatrix a(Type::float32, HostMatrix(3, 3));
  const Functions failed = fail_each_call([&](Attempt& attempt) {
    const Context context(shared_context().queue(), {.no_disk_cache = true});
    attempt([&] { fill(context, 7, a); });
    set_identity(context, a);
    EXPECT_EQ(a.read(), identity(3));
    EXPECT_THAT(fallbacks(context), testing::IsEmpty());
  });
  EXPECT_THAT(failed, IsSupersetOf({"clCreateProgramWithSource", "clBuildProgram", "clCreateKernel",
                                    "clCreateCommandQueue", "clCreateBuffer", "clSetKernelArg",
                                    "clEnqueueNDRangeKernel", "clEnqueueReadBuffer"}));
}

Functions fail_each_call_of_a_workload(const Context& context, std::size_t n) {
  const Workload workload(context, n);
  workload.run(context);
  return fail_each_call([&](Attempt& attempt) {
    context.release_scratch();
    if (!attempt([&] { workload.run(context); })) workload.run(context);
    workload.expect_right_results();
    context.release_scratch();
    Internals(context).forget_latest_command();
  });
}

TEST(Failures, InEveryOperation) {
  EXPECT_THAT(fail_each_call_of_a_workload(shared_context(), 5),
              IsSupersetOf({"clGetMemObjectInfo", "clGetEventInfo", "clCreateBuffer",
                            "clSetKernelArg", "clEnqueueNDRangeKernel",
                            "clEnqueueMarkerWithWaitList", "clEnqueueWriteBufferRect",
                            "clEnqueueReadBufferRect", "clWaitForEvents", "clFinish"}));
}

TEST(Failures, EdgeOnAnOutOfOrderQueue) {
  EXPECT_THAT(fail_each_call_of_a_workload(Context(new_queue(out_of_order())), 5),
              testing::Contains("clEnqueueNDRangeKernel"));
}

TEST(Failures, SlowInABlockedInversion) {
  EXPECT_THAT(fail_each_call_of_a_workload(shared_context(), first_blocked_size(Type::float32)),
              testing::Contains("clEnqueueNDRangeKernel"));
}

TEST(Failures, WhileAMatrixIsMadeAndMapped) {
  const Functions failed = fail_each_call([](Attempt& attempt) {
    attempt([] {
      const Vector<float> x(shared_context(), 1);
      x.upload({3});
      EXPECT_EQ(x.map()[0], 3);
    });
  });
  EXPECT_THAT(failed,
              IsSupersetOf({"clCreateBuffer", "clEnqueueMapBuffer", "clEnqueueUnmapMemObject"}));
}

}  // namespace
}  // namespace cltile::test
