// Which operations have left their first choice of kernels, and why.
//
// A kernel is built and given a small problem with a known answer before its first use. If either
// fails, the operation goes to the next family, and finally to CLBlast.
#pragma once

#include <cltile/context.hpp>
#include <cltile/types.hpp>

#include <string>
#include <vector>

namespace cltile {

struct Fallback {
  std::string operation;
  Type type = Type::float32;
  Kernels from = Kernels::automatic;
  Kernels to = Kernels::automatic;
  std::string reason;  ///< names the kernel, with the build log, the refusal or the wrong element

  friend bool operator==(const Fallback&, const Fallback&) = default;
};

/// Each distinct switch that the context has made, oldest first.
CLTILE_API std::vector<Fallback> fallbacks(const Context& context);

}  // namespace cltile
