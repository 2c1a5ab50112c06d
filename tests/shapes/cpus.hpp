// CPUs of other widths and core counts, for planners and for kernels.
#pragma once

#include "host/plan/target.hpp"
#include "tests/support/device_matrix.hpp"

namespace cltile::test {

struct Cpu {
  unsigned floats;  ///< in a vector
  unsigned cores;
  Vendor vendor = Vendor::other;
};

inline constexpr Cpu avx2{8, 2};
inline constexpr Cpu avx512{16, 12};
inline constexpr Cpu neon{4, 7, Vendor::arm};

DeviceFacts facts_of(Cpu cpu);

/// A context on the real device that plans as if that were `cpu`.
Context posing_as(Cpu cpu);

}  // namespace cltile::test
