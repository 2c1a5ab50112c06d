// What a module of native loops over small matrices gives the benchmarks.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace cltile::benchmark {

/// A batch of real column-major matrices with no gaps: C = A·B, or C = A⁻¹ of order m.
struct NativeJob {
  bool inverts = false;
  bool is_double = false;
  std::ptrdiff_t m = 0, n = 0, k = 0, batch = 0;
  bool transposes_b = false;
};

/// Does the whole batch, on all cores.
using NativeLoop = std::function<void(const void* a, const void* b, void* c)>;

struct NativeLibrary {
  std::string description;
  /// Empty for a job that the library cannot do.
  NativeLoop (*loop_for)(const NativeJob& job);
  void (*spread_threads)();
};

/// Each module's one entry point.
extern "C" [[gnu::visibility("default")]] void cltile_open_native_library(NativeLibrary* result);

}  // namespace cltile::benchmark
