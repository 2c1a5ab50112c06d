// A product cut into blocks, for whatever cannot take it whole or where it lies.
#pragma once

#include "host/ops/gemm/plan_block.hpp"
#include "host/ops/gemm/self_test.hpp"

namespace cltile::ops {

/// Multiplies one block. An operand that it cannot read or write is staged in scratch memory, in
/// its computed type.
struct BlockMultiplier {
  bool (*can_read)(const runtime::Operand&);
  bool (*can_write)(const runtime::Operand&);
  void (*multiply)(runtime::Call&, const fallback::Product&);
};

void multiply_in_blocks(runtime::Call& call, const fallback::Product& product,
                        const plan::GemmBlock& most, const BlockMultiplier& multiplier);

}  // namespace cltile::ops
