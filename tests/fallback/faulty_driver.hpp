// This program defines some OpenCL functions itself, so that a test can give the driver a fault.
// CLBlast's calls pass through them too.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "tests/support/exact.hpp"

namespace cltile::test {

/// Its faults last for as long as it lives.
struct FaultyDriver {
  FaultyDriver();
  FaultyDriver(const FaultyDriver&) = delete;
  FaultyDriver& operator=(const FaultyDriver&) = delete;
  ~FaultyDriver();

  /// From a kernel's name to the code that it gets.
  using Refusal = std::function<cl_int(const std::string&)>;
  Refusal on_build = [](const std::string&) { return CL_SUCCESS; };  ///< from the options instead
  Refusal on_create = on_build;
  Refusal on_launch = on_build;
  /// Launches of this kernel succeed, and do nothing.
  std::string idle_kernel;
  /// As on an Intel GPU, kernels need the option for large buffers to be given this one.
  cl_mem large_buffer = nullptr;
  std::set<cl_program> built_for_large_buffers;
  /// Each kernel's first queue.
  std::map<cl_kernel, cl_command_queue> first_queues;
};

/// A context on the shared queue that is free to fall back, unless `options` say otherwise.
Context falling_back(ContextOptions options = {});

/// Matches a Fallback whose reason holds this text.
testing::Matcher<Fallback> is_switch(const char* operation, Kernels from, Kernels to,
                                     const char* reason);

}  // namespace cltile::test
