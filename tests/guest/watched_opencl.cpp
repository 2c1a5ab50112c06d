#include "tests/guest/watched_opencl.hpp"

#include <cltile/c/base.h>

#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "tests/support/loader.hpp"

namespace cltile::test {
namespace {

thread_local Watch* current_watch = nullptr;

template <class Function>
struct Signature;
template <class Returned, class... Parameters>
struct Signature<Returned(Parameters...)> {
  using Result = Returned;
  template <std::size_t index>
  using Parameter = std::tuple_element_t<index, std::tuple<Parameters...>>;
};

template <class Result, class... Arguments>
Result injected_failure(Arguments... arguments) {
  if constexpr (std::is_pointer_v<Result>) {
    cl_int* code = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
    if (code != nullptr) *code = CL_OUT_OF_HOST_MEMORY;
    return nullptr;
  } else {
    return CL_OUT_OF_RESOURCES;
  }
}

template <class Argument>
void count_references(Watch& watch, const char* function, Argument argument) {
  const std::string_view name = function;
  if constexpr (std::is_same_v<Argument, cl_event*>) {
    if (argument != nullptr) watch.gained(*argument, function);
  } else if constexpr (std::is_convertible_v<Argument, const void*>) {
    if (name.starts_with("clRetain")) watch.gained(argument, function);
    if (name.starts_with("clRelease")) watch.lost(argument);
  }
}

template <class Result, class... Arguments>
Result pass_on(const char* function, Result (*real)(Arguments...), Arguments... arguments) {
  Watch* watch = current_watch;
  if (watch == nullptr) return real(arguments...);
  if (watch->should_fail(function)) return injected_failure<Result>(arguments...);
  const Result result = real(arguments...);
  (count_references(*watch, function, arguments), ...);
  if constexpr (std::is_pointer_v<Result>) {
    if (std::string_view(function).starts_with("clCreate")) watch->gained(result, function);
  }
  return result;
}

}  // namespace

Watch::Watch() { current_watch = this; }
Watch::~Watch() { current_watch = nullptr; }

std::string Watch::disarm() {
  countdown_ = 0;
  return std::exchange(failed_, "");
}

int Watch::count(const std::string& function) const {
  return counts_.contains(function) ? counts_.at(function) : 0;
}

std::map<std::string, int> Watch::leaks() const {
  std::map<std::string, int> leaks;
  for (const auto& [object, held] : references_) leaks[held.source] += held.count;
  return leaks;
}

bool Watch::should_fail(const char* function) {
  const std::string name = function;
  ++counts_[name];
  if (name.starts_with("clRetain") || name.starts_with("clRelease")) return false;
  if (countdown_ == 0 || --countdown_ > 0) return false;
  failed_ = name;
  return true;
}

void Watch::gained(const void* object, const char* function) {
  if (object != nullptr)
    ++references_.try_emplace(object, References{function}).first->second.count;
}

// An object from before the watch, or from inside CLBlast, is not followed.
void Watch::lost(const void* object) {
  const auto held = references_.find(object);
  if (held != references_.end() && --held->second.count == 0) references_.erase(held);
}

}  // namespace cltile::test

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_1(item, f) item(f, 0)
#define EACH_2(item, f) EACH_1(item, f), item(f, 1)
#define EACH_3(item, f) EACH_2(item, f), item(f, 2)
#define EACH_4(item, f) EACH_3(item, f), item(f, 3)
#define EACH_5(item, f) EACH_4(item, f), item(f, 4)
#define EACH_6(item, f) EACH_5(item, f), item(f, 5)
#define EACH_7(item, f) EACH_6(item, f), item(f, 6)
#define EACH_9(item, f) EACH_7(item, f), item(f, 7), item(f, 8)
#define EACH_10(item, f) EACH_9(item, f), item(f, 9)
#define EACH_13(item, f) EACH_10(item, f), item(f, 10), item(f, 11), item(f, 12)
#define EACH_14(item, f) EACH_13(item, f), item(f, 13)
#define PARAMETER(f, index) cltile::test::Signature<decltype(f)>::Parameter<index> argument##index
#define ARGUMENT(f, index) argument##index

#define WATCHED(f, arity)                                                                        \
  cltile::test::Signature<decltype(f)>::Result f(EACH_##arity(PARAMETER, f)) {                   \
    static const auto real = reinterpret_cast<decltype(&f)>(cltile::test::loaders_function(#f)); \
    return cltile::test::pass_on(#f, real, EACH_##arity(ARGUMENT, f));                           \
  }
// NOLINTEND(bugprone-macro-parentheses)

WATCHED(clBuildProgram, 6)
WATCHED(clCreateBuffer, 5)
WATCHED(clCreateCommandQueue, 4)
WATCHED(clCreateContext, 6)
WATCHED(clCreateKernel, 3)
WATCHED(clCreateProgramWithBinary, 7)
WATCHED(clCreateProgramWithSource, 5)
WATCHED(clCreateUserEvent, 2)
WATCHED(clEnqueueBarrierWithWaitList, 4)
WATCHED(clEnqueueCopyBuffer, 9)
WATCHED(clEnqueueCopyBufferRect, 13)
WATCHED(clEnqueueMapBuffer, 10)
WATCHED(clEnqueueMarkerWithWaitList, 4)
WATCHED(clEnqueueNDRangeKernel, 9)
WATCHED(clEnqueueNativeKernel, 10)
WATCHED(clEnqueueReadBuffer, 9)
WATCHED(clEnqueueReadBufferRect, 14)
WATCHED(clEnqueueUnmapMemObject, 6)
WATCHED(clEnqueueWriteBuffer, 9)
WATCHED(clEnqueueWriteBufferRect, 14)
WATCHED(clFinish, 1)
WATCHED(clFlush, 1)
WATCHED(clGetCommandQueueInfo, 5)
WATCHED(clGetDeviceIDs, 5)
WATCHED(clGetDeviceInfo, 5)
WATCHED(clGetEventInfo, 5)
WATCHED(clGetKernelWorkGroupInfo, 6)
WATCHED(clGetMemObjectInfo, 5)
WATCHED(clGetPlatformIDs, 3)
WATCHED(clGetPlatformInfo, 5)
WATCHED(clGetProgramBuildInfo, 6)
WATCHED(clGetProgramInfo, 5)
WATCHED(clReleaseCommandQueue, 1)
WATCHED(clReleaseContext, 1)
WATCHED(clReleaseEvent, 1)
WATCHED(clReleaseKernel, 1)
WATCHED(clReleaseMemObject, 1)
WATCHED(clReleaseProgram, 1)
WATCHED(clRetainCommandQueue, 1)
WATCHED(clRetainContext, 1)
WATCHED(clRetainEvent, 1)
WATCHED(clRetainKernel, 1)
WATCHED(clRetainMemObject, 1)
WATCHED(clRetainProgram, 1)
WATCHED(clSetKernelArg, 4)
WATCHED(clSetUserEventStatus, 2)
WATCHED(clWaitForEvents, 2)
