// Each routine under its Fortran and its CBLAS name. Integers have 32 bits. The string lengths that
// Fortran appends to a call are not needed, since only the first letter of an option counts.
#include <complex>

#include "bindings/blas/arguments.hpp"

namespace cltile::blas {
namespace {

using Complex = std::complex<float>;
using DoubleComplex = std::complex<double>;

Transpose transpose_named(char letter) {
  if (letter == 'N' || letter == 'n') return Transpose::none;
  if (letter == 'T' || letter == 't') return Transpose::transpose;
  return letter == 'C' || letter == 'c' ? Transpose::adjoint : Transpose{};
}

Uplo uplo_named(char letter) {
  if (letter == 'U' || letter == 'u') return Uplo::upper;
  return letter == 'L' || letter == 'l' ? Uplo::lower : Uplo{};
}

// CBLAS passes a real scalar by value, and a complex one by address.
template <class T>
using Passed = std::conditional_t<is_complex(type_of<T>), const T*, T>;

Scalar value_of(double real) { return real; }
template <class Real>
Scalar value_of(const std::complex<Real>* address) {
  return *address;
}

}  // namespace

#define EXPORTED extern "C" [[gnu::visibility("default")]] void

#define GEMM(name, T)                                                                            \
  EXPORTED name##_(const char* trans_a, const char* trans_b, const int* m, const int* n,         \
                   const int* k, const T* alpha, const void* a, const int* lda, const void* b,   \
                   const int* ldb, const T* beta, void* c, const int* ldc) {                     \
    gemm({#name, type_of<T>, Binding::fortran}, Order::col_major, transpose_named(*trans_a),     \
         transpose_named(*trans_b), *m, *n, *k, *alpha, a, *lda, b, *ldb, *beta, c, *ldc);       \
  }                                                                                              \
  EXPORTED cblas_##name(Order order, Transpose trans_a, Transpose trans_b, int m, int n, int k,  \
                        Passed<T> alpha, const void* a, int lda, const void* b, int ldb,         \
                        Passed<T> beta, void* c, int ldc) {                                      \
    gemm({#name, type_of<T>, Binding::cblas}, order, trans_a, trans_b, m, n, k, value_of(alpha), \
         a, lda, b, ldb, value_of(beta), c, ldc);                                                \
  }

#define SYRK(name, T, Factor, hermitian)                                                        \
  EXPORTED name##_(const char* uplo, const char* trans, const int* n, const int* k,             \
                   const Factor* alpha, const void* a, const int* lda, const Factor* beta,      \
                   void* c, const int* ldc) {                                                   \
    syrk({#name, type_of<T>, Binding::fortran}, hermitian, Order::col_major, uplo_named(*uplo), \
         transpose_named(*trans), *n, *k, *alpha, a, *lda, *beta, c, *ldc);                     \
  }                                                                                             \
  EXPORTED cblas_##name(Order order, Uplo uplo, Transpose trans, int n, int k,                  \
                        Passed<Factor> alpha, const void* a, int lda, Passed<Factor> beta,      \
                        void* c, int ldc) {                                                     \
    syrk({#name, type_of<T>, Binding::cblas}, hermitian, order, uplo, trans, n, k,              \
         value_of(alpha), a, lda, value_of(beta), c, ldc);                                      \
  }

#define GER(name, T, conjugates_y)                                                                \
  EXPORTED name##_(const int* m, const int* n, const T* alpha, const void* x, const int* incx,    \
                   const void* y, const int* incy, void* a, const int* lda) {                     \
    ger({#name, type_of<T>, Binding::fortran}, conjugates_y, Order::col_major, *m, *n, *alpha, x, \
        *incx, y, *incy, a, *lda);                                                                \
  }                                                                                               \
  EXPORTED cblas_##name(Order order, int m, int n, Passed<T> alpha, const void* x, int incx,      \
                        const void* y, int incy, void* a, int lda) {                              \
    ger({#name, type_of<T>, Binding::cblas}, conjugates_y, order, m, n, value_of(alpha), x, incx, \
        y, incy, a, lda);                                                                         \
  }

#define HER(name, T, Real)                                                                         \
  EXPORTED name##_(const char* uplo, const int* n, const Real* alpha, const void* x,               \
                   const int* incx, void* a, const int* lda) {                                     \
    her({#name, type_of<T>, Binding::fortran}, Order::col_major, uplo_named(*uplo), *n, *alpha, x, \
        *incx, a, *lda);                                                                           \
  }                                                                                                \
  EXPORTED cblas_##name(Order order, Uplo uplo, int n, Real alpha, const void* x, int incx,        \
                        void* a, int lda) {                                                        \
    her({#name, type_of<T>, Binding::cblas}, order, uplo, n, alpha, x, incx, a, lda);              \
  }

GEMM(sgemm, float)
GEMM(dgemm, double)
GEMM(cgemm, Complex)
GEMM(zgemm, DoubleComplex)

SYRK(ssyrk, float, float, false)
SYRK(dsyrk, double, double, false)
SYRK(csyrk, Complex, Complex, false)
SYRK(zsyrk, DoubleComplex, DoubleComplex, false)
SYRK(cherk, Complex, float, true)
SYRK(zherk, DoubleComplex, double, true)

GER(sger, float, false)
GER(dger, double, false)
GER(cgeru, Complex, false)
GER(zgeru, DoubleComplex, false)
GER(cgerc, Complex, true)
GER(zgerc, DoubleComplex, true)

HER(ssyr, float, float)
HER(dsyr, double, double)
HER(cher, Complex, float)
HER(zher, DoubleComplex, double)

}  // namespace cltile::blas
