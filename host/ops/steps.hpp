// Operations on checked operands, for use inside a call. Larger operations are built from these.
#pragma once

#include "host/ops/gemm/plan.hpp"
#include "host/ops/rank1/plan.hpp"
#include "host/plan/tiny_scalars.hpp"
#include "host/runtime/call.hpp"

namespace cltile::ops {

using plan::Coverage;
using plan::Mirror;
using runtime::Call;
using runtime::Operand;

enum class GemmBy { first_that_works, clblast };

/// C = alpha·A·B + beta·C
void enqueue_gemm(Call& call, Scalar alpha, Operand a, Operand b, Scalar beta, Operand c,
                  GemmBy by = GemmBy::first_that_works);

/// One triangle of C = alpha·A·B + beta·C, for a square C and any A and B, in about half the time.
/// The other triangle is neither read nor written, unless there is a `mirror`: then A·B is taken to
/// be symmetric or Hermitian, and all of C is updated. Its kernels are in `all_gemm_kernels`.
void enqueue_triangle_gemm(Call& call, Scalar alpha, Operand a, Operand b, Scalar beta, Operand c,
                           Coverage coverage, Mirror mirror = Mirror::no_mirror);

/// A = 2^-times · A
inline void enqueue_halving(Call& call, const Operand& a, int times) {
  enqueue_gemm(call, 0, a, a, plan::doubled(1, -times), a);
}

/// A += alpha·x·yᵀ, for n×1 operands x and y.
void enqueue_rank1(Call& call, Scalar alpha, Operand x, Operand y, Operand a, Coverage part = {});

/// C = alpha·A + beta·B. An input may be C itself, or one row, column or element that repeats.
void enqueue_add(Call& call, Scalar alpha, Operand a, Scalar beta, Operand b, Operand c,
                 Coverage coverage = {});

/// The dot product of each row of A with the same row of B, as a column.
void enqueue_row_dots(Call& call, const Operand& a, const Operand& b, const Operand& dots);

void enqueue_copy(Call& call, Operand from, Operand to);
void enqueue_fill(Call& call, Scalar diagonal, Scalar elsewhere, Operand a);

}  // namespace cltile::ops
