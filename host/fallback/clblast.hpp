// CLBlast's gemm as a step of a call.
#pragma once

#include "host/ops/gemm/self_test.hpp"
#include "host/ops/rank1/self_test.hpp"

namespace cltile::fallback {

/// Why CLBlast cannot compute in this type, or null if it can.
const char* clblast_obstacle(const plan::Target& target, Type type);

/// Whether CLBlast can take the matrices where they lie. It takes no half, because it would sum in
/// half, and no negative strides or indices beyond `int`.
bool clblast_can_read(const runtime::Operand& input);
bool clblast_can_write(const runtime::Operand& output);

/// Batches may hold products of at most this many multiply-adds. For larger ones, CLBlast's batched
/// routine would allocate memory of its own.
inline constexpr plan::Count clblast_batched_work = 32 * 32 * 32;

/// For operands that pass those tests and are not empty.
void clblast_gemm(runtime::Call& call, const Product& product);

}  // namespace cltile::fallback
