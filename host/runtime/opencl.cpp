#include "host/runtime/opencl.hpp"

#include <fmt/core.h>

#include <cltile/error.hpp>

namespace cltile::runtime {
namespace {

const char* code_name(cl_int code) {
#define CLTILE_NAME(name) \
  case name: return #name
  switch (code) {
    CLTILE_NAME(CL_DEVICE_NOT_AVAILABLE);
    CLTILE_NAME(CL_COMPILER_NOT_AVAILABLE);
    CLTILE_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    CLTILE_NAME(CL_OUT_OF_RESOURCES);
    CLTILE_NAME(CL_OUT_OF_HOST_MEMORY);
    CLTILE_NAME(CL_MAP_FAILURE);
    CLTILE_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    CLTILE_NAME(CL_INVALID_VALUE);
    CLTILE_NAME(CL_INVALID_DEVICE);
    CLTILE_NAME(CL_INVALID_CONTEXT);
    CLTILE_NAME(CL_INVALID_COMMAND_QUEUE);
    CLTILE_NAME(CL_INVALID_MEM_OBJECT);
    CLTILE_NAME(CL_INVALID_BINARY);
    CLTILE_NAME(CL_INVALID_PROGRAM_EXECUTABLE);
    CLTILE_NAME(CL_INVALID_KERNEL);
    CLTILE_NAME(CL_INVALID_ARG_SIZE);
    CLTILE_NAME(CL_INVALID_KERNEL_ARGS);
    CLTILE_NAME(CL_INVALID_WORK_GROUP_SIZE);
    CLTILE_NAME(CL_INVALID_EVENT_WAIT_LIST);
    CLTILE_NAME(CL_INVALID_EVENT);
    CLTILE_NAME(CL_INVALID_OPERATION);
    CLTILE_NAME(CL_INVALID_BUFFER_SIZE);
    default: return "an OpenCL error";
  }
#undef CLTILE_NAME
}

}  // namespace

void throw_opencl_error(cl_int code, const char* function) {
  const std::string message =
      fmt::format("{} failed with {} ({})", function, code_name(code), code);
  if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY) {
    throw OutOfMemory(message);
  }
  throw DeviceError(code, message);
}

}  // namespace cltile::runtime
