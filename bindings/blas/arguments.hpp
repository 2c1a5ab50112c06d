// BLAS's rules for arguments. Each function takes CBLAS's, whatever the binding and the type.
#pragma once

#include "bindings/blas/routine.hpp"

namespace cltile::blas {

// The values of CBLAS's enumerators. Any other may arrive, and is refused.
enum class Order : int { row_major = 101, col_major };
enum class Transpose : int { none = 111, transpose, adjoint };
enum class Uplo : int { upper = 121, lower };

void gemm(const Routine& routine, Order order, Transpose trans_a, Transpose trans_b, int m, int n,
          int k, Scalar alpha, const void* a, int lda, const void* b, int ldb, Scalar beta, void* c,
          int ldc);

/// syrk and herk
void syrk(const Routine& routine, bool hermitian, Order order, Uplo uplo, Transpose trans, int n,
          int k, Scalar alpha, const void* a, int lda, Scalar beta, void* c, int ldc);

/// ger, geru and gerc
void ger(const Routine& routine, bool conjugates_y, Order order, int m, int n, Scalar alpha,
         const void* x, int incx, const void* y, int incy, void* a, int lda);

/// syr for a real type, and her for a complex one
void her(const Routine& routine, Order order, Uplo uplo, int n, double alpha, const void* x,
         int incx, void* a, int lda);

}  // namespace cltile::blas
