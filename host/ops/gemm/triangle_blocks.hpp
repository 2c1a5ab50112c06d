// A triangle of a product in blocks, for whatever cannot take it whole or knows no triangles.
#pragma once

#include "host/ops/gemm/self_test.hpp"

namespace cltile::ops {

/// Must be right on the part of C that is computed, and may write anything to the rest.
using MultiplyBlock = std::function<void(const fallback::PartialProduct&)>;

/// Takes square blocks of at most this side, and at most this many matrices at a time.
void multiply_triangle_in_blocks(runtime::Call& call, const fallback::PartialProduct& product,
                                 const MultiplyBlock& multiply, plan::Count side = plan::max_extent,
                                 plan::Count items = plan::max_extent);

}  // namespace cltile::ops
