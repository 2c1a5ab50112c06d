// gemm plans for the local-tile and sub-group families.
#pragma once

#include "host/ops/gemm/plan_block.hpp"

namespace cltile::plan {

/// Products with at most this many elements in C and this many steps of k share no operands.
inline constexpr Count tiny_gemm_area = 144;
inline constexpr Count tiny_gemm_depth = 64;
/// A C with a side of at most this length takes gemm/local_thin.cl.
inline constexpr Count thin_gemm_side = 8;
/// The longest side of C in gemm/squares.cl. Its k may be twice that.
inline constexpr Count batch_gemm_side = 64;

}  // namespace cltile::plan
