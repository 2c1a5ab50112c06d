// OpenCL-CLHPP, and its errors turned into cltile's.
#pragma once

// Under its own namespace, so that in a static link our inline functions cannot be merged with
// those of an application that configures CLHPP differently.
#define cl cltile_clhpp
#include <CL/opencl.hpp>
#undef cl

#include <utility>

namespace cltile {
namespace cl = ::cltile_clhpp;
}

namespace cltile::runtime {

/// Throws OutOfMemory or DeviceError, naming the OpenCL function and its code.
[[noreturn]] void throw_opencl_error(cl_int code, const char* function);

inline void check(cl_int code, const char* function) {
  if (code != CL_SUCCESS) throw_opencl_error(code, function);
}

/// Runs `body` so that only cltile's own exceptions leave it.
template <class Body>
decltype(auto) translating_errors(Body&& body) {
  try {
    return std::forward<Body>(body)();
  } catch (const cl::Error& error) {
    throw_opencl_error(error.err(), error.what());
  }
}

}  // namespace cltile::runtime
