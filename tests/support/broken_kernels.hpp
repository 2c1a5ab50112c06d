// Deliberately broken kernels.
#pragma once

#include <cltile/context.hpp>
#include <string>

namespace cltile::test {

struct Breakage {
  std::string files;      ///< the start of a path under kernels/, such as "gemm/"
  std::string statement;  ///< goes first in the kernel: "return;", "alpha.x *= 2;", "nonsense"
  bool only_groups_of_one = false;  ///< which spares the GPU families' kernels
};

/// Breaks the kernels that `context` builds from now on.
void break_kernels(const Context& context, const Breakage& breakage);

}  // namespace cltile::test
