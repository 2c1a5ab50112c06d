#include "tests/fallback/faulty_driver.hpp"

#include "host/internals.hpp"
#include "tests/support/loader.hpp"
#include "tests/support/scoped_variable.hpp"

namespace cltile::test {
namespace {

FaultyDriver* faults = nullptr;

template <class Function>
Function* loaders(Function*, const char* name) {
  return reinterpret_cast<Function*>(loaders_function(name));
}

std::string name_of_kernel(cl_kernel kernel) {
  return cl::Kernel(kernel, true).getInfo<CL_KERNEL_FUNCTION_NAME>();
}

}  // namespace

FaultyDriver::FaultyDriver() { faults = this; }
FaultyDriver::~FaultyDriver() { faults = nullptr; }

Context falling_back(ContextOptions options) {
  const ScopedVariable unforced("CLTILE_KERNELS", "");
  const ScopedVariable allowed("CLTILE_NO_FALLBACK", "");
  options.no_disk_cache = true;
  return Context(shared_context().queue(), options);
}

testing::Matcher<Fallback> is_switch(const char* operation, Kernels from, Kernels to,
                                     const char* reason) {
  using testing::Field;
  return AllOf(Field(&Fallback::operation, operation), Field(&Fallback::from, from),
               Field(&Fallback::to, to), Field(&Fallback::reason, testing::HasSubstr(reason)));
}

}  // namespace cltile::test

[[gnu::visibility("default")]] cl_int clBuildProgram(cl_program program, cl_uint count,
                                                     const cl_device_id* devices,
                                                     const char* options,
                                                     void(CL_CALLBACK* notify)(cl_program, void*),
                                                     void* data) {
  using namespace cltile::test;
  static const auto real = loaders(clBuildProgram, "clBuildProgram");
  if (faults == nullptr) return real(program, count, devices, options, notify, data);
  std::string own = options;
  if (const cl_int code = faults->on_build(own); code != CL_SUCCESS) return code;
  faults->built_for_large_buffers.erase(program);
  for (std::size_t at = 0;
       (at = own.find(cltile::plan::large_buffer_option)) != std::string::npos;) {
    own.erase(at, cltile::plan::large_buffer_option.size());
    faults->built_for_large_buffers.insert(program);
  }
  return real(program, count, devices, own.c_str(), notify, data);
}

[[gnu::visibility("default")]] cl_kernel clCreateKernel(cl_program program, const char* name,
                                                        cl_int* code) {
  using namespace cltile::test;
  static const auto real = loaders(clCreateKernel, "clCreateKernel");
  if (faults != nullptr && (*code = faults->on_create(name)) != CL_SUCCESS) return nullptr;
  return real(program, name, code);
}

[[gnu::visibility("default")]] cl_int clSetKernelArg(cl_kernel kernel, cl_uint index,
                                                     std::size_t size, const void* value) {
  using namespace cltile::test;
  static const auto real = loaders(clSetKernelArg, "clSetKernelArg");
  if (faults != nullptr && faults->large_buffer != nullptr && value != nullptr &&
      size == sizeof(cl_mem) && *static_cast<const cl_mem*>(value) == faults->large_buffer) {
    const cltile::cl::Program program =
        cltile::cl::Kernel(kernel, true).getInfo<CL_KERNEL_PROGRAM>();
    EXPECT_TRUE(faults->built_for_large_buffers.contains(program.get()))
        << name_of_kernel(kernel) << " cannot reach its buffer";
  }
  return real(kernel, index, size, value);
}

[[gnu::visibility("default")]] cl_int clEnqueueNDRangeKernel(
    cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
    const std::size_t* size, const std::size_t* group, cl_uint wait_count,
    const cl_event* wait_list, cl_event* event) {
  using namespace cltile::test;
  static const auto real = loaders(clEnqueueNDRangeKernel, "clEnqueueNDRangeKernel");
  if (faults != nullptr) {
    const std::string name = name_of_kernel(kernel);
    if (const cl_int code = faults->on_launch(name); code != CL_SUCCESS) return code;
    faults->first_queues.emplace(kernel, queue);
    if (name == faults->idle_kernel)
      return clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event);
  }
  return real(queue, kernel, dimensions, offset, size, group, wait_count, wait_list, event);
}
