// Building kernels ahead of their first use.
#pragma once

#include <cltile/context.hpp>
#include <cltile/types.hpp>

#include <string_view>
#include <vector>

namespace cltile {

/// Loads or builds every program that the operations can need for the types, and leaves them in the
/// context and the disk cache. It blocks, but neither uses nor waits for the context's queue.
///
/// Operations are named as by `cltile compile --operation`: "gemm", "rank1", "copy", "invert" and
/// so on. An empty list stands for all. In no-compile mode a missing program throws BuildError.
CLTILE_API void warm_up(const Context& context, const std::vector<std::string_view>& operations,
                        const std::vector<Type>& types);

}  // namespace cltile
