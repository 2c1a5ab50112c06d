// A context holds one queue, and the programs and scratch memory used on it.
#pragma once

#include <cltile/c/context.h>
#include <cltile/device.hpp>
#include <cltile/handles.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace cltile {

namespace runtime {
class Session;
}

/// A family of kernels.
enum class Kernels {
  automatic = CLTILE_KERNELS_AUTOMATIC,
  cpu = CLTILE_KERNELS_CPU,
  local = CLTILE_KERNELS_LOCAL,
  subgroup = CLTILE_KERNELS_SUBGROUP,
  clblast = CLTILE_KERNELS_CLBLAST,
};

CLTILE_API std::string_view name_of(Kernels kernels);

/// An option left at its default takes the value of the environment variable named beside it.
struct CLTILE_ABI ContextOptions {
  /// CLTILE_DEVICE: an index or part of a name, for a context made without a queue.
  std::string device{};
  /// CLTILE_KERNELS: forces a family, and is an error where the device cannot run it.
  Kernels kernels = Kernels::automatic;
  /// CLTILE_EMULATE_DOUBLE: computes double in pairs of floats even where there is fp64.
  bool emulate_double = false;
  /// CLTILE_FLUSH_DENORMALS: builds kernels with -cl-denorms-are-zero.
  bool flush_denormals = false;
  /// CLTILE_TUNING: a file from `cltile tune`, in place of the user's default one.
  std::string tuning_file{};
  /// CLTILE_LOG: writes a line per call to standard error.
  bool log = false;
  /// Receives the log's lines instead, and turns the log on. It runs on threads that are inside
  /// the library, one at a time, until the context is gone. What it throws is dropped.
  std::function<void(std::string_view line)> log_callback{};
  /// CLTILE_VERIFY: waits for each result, copies and fills apart, and checks it on the host.
  bool verify = false;
  /// The most scratch memory, in bytes. Zero leaves it to the device.
  std::size_t scratch_limit = 0;
  /// CLTILE_CACHE_DIR: where built programs are kept between runs.
  std::string cache_directory{};
  /// CLTILE_NO_CACHE: keeps no programs on disk.
  bool no_disk_cache = false;
  /// CLTILE_BUNDLE: a file from `cltile compile`.
  std::string bundle_file{};
  /// A bundle in memory, read while the context is made.
  std::span<const std::byte> bundle{};
  /// CLTILE_NO_COMPILE: never builds from source.
  bool no_compile = false;
  /// CLTILE_NO_FALLBACK: a kernel that fails is a BuildError, and no other takes its place.
  bool no_fallback = false;
};

/// Any thread may use a context. Its calls run in call order, on any kind of queue.
/// Copies share one state, which may be destroyed with work in flight.
class CLTILE_API Context {
 public:
  /// Makes a queue on the chosen device, or else on the best one.
  Context() : Context(ContextOptions{}) {}
  explicit Context(const ContextOptions& options) : Context(nullptr, options) {}
  /// Retains the application's queue.
  explicit Context(Handle<cl_command_queue> queue, const ContextOptions& options = {});

  cl_command_queue queue() const;
  cl_context opencl_context() const;
  cl_device_id device() const;
  const DeviceFacts& facts() const;
  /// The family that this context plans with.
  Kernels kernels() const;
  /// Whether double runs in pairs of floats here.
  bool emulates_double() const;

  /// Waits for everything in the queue.
  void finish() const;

  /// The bytes of scratch memory that the context holds now.
  std::size_t scratch_size() const;
  /// Allocates now, so that calls needing no more than `bytes` allocate nothing.
  void reserve_scratch(std::size_t bytes) const;
  void release_scratch() const;

  /// The library's own state.
  runtime::Session& session() const { return *session_; }

 private:
  std::shared_ptr<runtime::Session> session_;
};

}  // namespace cltile
