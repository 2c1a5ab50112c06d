// Products and updates. Each only enqueues, after the wait list, and returns its event.
//
// The operands of a call have one element type, except in `copy`. An input with a batch of 1 or a
// batch stride of 0 is shared by the output's whole batch. An output may not overlap an input,
// except as `add` says.
#pragma once

#include <cltile/c/operations.h>
#include <cltile/context.hpp>
#include <cltile/view.hpp>

namespace cltile {

enum class Triangle { upper = CLTILE_UPPER, lower = CLTILE_LOWER };

/// C = alpha·A·B + beta·C. With beta 0, C is not read; with alpha 0, A and B are not.
/// Where `b` is `a.transposed()` or `a.adjoint()`, A·B is exactly symmetric or Hermitian, and a
/// large one takes about half the time.
CLTILE_API Event gemm(const Context& context, Scalar alpha, const View& a, const View& b,
                      Scalar beta, const View& c, const WaitList& after = {});

/// One triangle of C = alpha·A·Aᵀ + beta·C. The other is neither read nor written.
CLTILE_API Event symmetric_rank_k_update(const Context& context, Scalar alpha, const View& a,
                                         Scalar beta, const View& c, Triangle triangle,
                                         const WaitList& after = {});

/// One triangle of C = alpha·A·Aᴴ + beta·C. The diagonal becomes real.
CLTILE_API Event hermitian_rank_k_update(const Context& context, double alpha, const View& a,
                                         double beta, const View& c, Triangle triangle,
                                         const WaitList& after = {});

/// A += alpha·x·yᵀ. Pass `y.conjugated()` for BLAS's gerc.
CLTILE_API Event rank1_update(const Context& context, Scalar alpha, const View& x, const View& y,
                              const View& a, const WaitList& after = {});

/// One triangle of A += alpha·x·xᵀ. The other is neither read nor written.
CLTILE_API Event symmetric_rank1_update(const Context& context, Scalar alpha, const View& x,
                                        const View& a, Triangle triangle,
                                        const WaitList& after = {});

/// One triangle of A += alpha·x·xᴴ. The diagonal becomes real.
CLTILE_API Event hermitian_rank1_update(const Context& context, double alpha, const View& x,
                                        const View& a, Triangle triangle,
                                        const WaitList& after = {});

/// C = alpha·A + beta·B. An input may be C itself, or one row, column or element, which then
/// repeats. One whose factor is 0 is not read.
CLTILE_API Event add(const Context& context, Scalar alpha, const View& a, Scalar beta,
                     const View& b, const View& c, const WaitList& after = {});

/// dots(i) = Σ A(i, j)·B(i, j), which is the diagonal of A·Bᵀ. Pass `b.conjugated()` for A·Bᴴ.
CLTILE_API Event row_dots(const Context& context, const View& a, const View& b, const View& dots,
                          const WaitList& after = {});

/// Converts layout, conjugation and type as the views say. Complex to real is refused.
CLTILE_API Event copy(const Context& context, const View& from, const View& to,
                      const WaitList& after = {});

CLTILE_API Event fill(const Context& context, Scalar value, const View& a,
                      const WaitList& after = {});

/// Ones on the diagonal and zeros elsewhere, for any shape.
CLTILE_API Event set_identity(const Context& context, const View& a, const WaitList& after = {});

}  // namespace cltile
