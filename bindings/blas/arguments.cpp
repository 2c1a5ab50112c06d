#include "bindings/blas/arguments.hpp"

#include <algorithm>

#include "bindings/blas/blocks.hpp"

namespace cltile::blas {
namespace {

bool is_legal(Order order) { return order == Order::row_major || order == Order::col_major; }
bool is_legal(Transpose trans) { return trans >= Transpose::none && trans <= Transpose::adjoint; }
bool is_legal(Uplo uplo) { return uplo == Uplo::upper || uplo == Uplo::lower; }

// An operand after its transposition, as the caller gave it: not yet known to be legal.
struct GivenMatrix {
  const void* data;
  Order order;
  int rows, cols, ld;
  Transpose trans = Transpose::none;

  bool by_rows() const { return (order == Order::row_major) == (trans == Transpose::none); }
  bool has_legal_ld() const { return ld >= std::max(1, by_rows() ? cols : rows); }

  HostMatrix as(Type type) const {
    return {.first = static_cast<std::byte*>(const_cast<void*>(data)),
            .type = type,
            .layout = by_rows() ? row_major : col_major,
            .rows = static_cast<std::size_t>(rows),
            .cols = static_cast<std::size_t>(cols),
            .ld = ld,
            .conjugated = trans == Transpose::adjoint && is_complex(type)};
  }
  HostMatrix as(Type type, Uplo uplo) const {
    HostMatrix half = as(type);
    half.triangle = uplo == Uplo::upper ? Triangle::upper : Triangle::lower;
    return half;
  }
};

// With a negative increment, BLAS is given the address of the last element.
HostMatrix vector_at(const void* data, Type type, int size, int inc, bool conjugated = false) {
  HostMatrix vector = GivenMatrix{data, Order::row_major, size, 1, inc}.as(type);
  if (inc < 0) vector.first += -vector.ld * (size - 1) * size_of(type);
  vector.conjugated = conjugated;
  return vector;
}

}  // namespace

void gemm(const Routine& routine, Order order, Transpose trans_a, Transpose trans_b, int m, int n,
          int k, Scalar alpha, const void* a, int lda, const void* b, int ldb, Scalar beta, void* c,
          int ldc) {
  GivenMatrix left{a, order, m, k, lda, trans_a};
  GivenMatrix right{b, order, k, n, ldb, trans_b};
  const GivenMatrix sum{c, order, m, n, ldc};
  if (!routine.accepts({{1, is_legal(order)},
                        {2, is_legal(trans_a)},
                        {3, is_legal(trans_b)},
                        {4, m >= 0},
                        {5, n >= 0},
                        {6, k >= 0},
                        {9, left.has_legal_ld()},
                        {11, right.has_legal_ld()},
                        {14, sum.has_legal_ld()}})) {
    return;
  }
  if (alpha == 0) left.cols = right.rows = 0;  // A and B must not be read
  if (m == 0 || n == 0 || (left.cols == 0 && beta == 1)) return;
  const Type type = routine.type;
  routine.run([&] { multiply(alpha, left.as(type), right.as(type), beta, sum.as(type)); });
}

void syrk(const Routine& routine, bool hermitian, Order order, Uplo uplo, Transpose trans, int n,
          int k, Scalar alpha, const void* a, int lda, Scalar beta, void* c, int ldc) {
  const Type type = routine.type;
  GivenMatrix factor{a, order, n, k, lda, trans};
  const GivenMatrix sum{c, order, n, n, ldc};
  const Transpose other_kind = hermitian ? Transpose::transpose : Transpose::adjoint;
  if (!routine.accepts({{1, is_legal(order)},
                        {2, is_legal(uplo)},
                        {3, is_legal(trans) && !(is_complex(type) && trans == other_kind)},
                        {4, n >= 0},
                        {5, k >= 0},
                        {8, factor.has_legal_ld()},
                        {11, sum.has_legal_ld()}})) {
    return;
  }
  if (alpha == 0) factor.cols = 0;  // A must not be read
  if (n == 0 || (factor.cols == 0 && beta == 1)) return;
  routine.run([&] { update_rank_k(hermitian, alpha, factor.as(type), beta, sum.as(type, uplo)); });
}

void ger(const Routine& routine, bool conjugates_y, Order order, int m, int n, Scalar alpha,
         const void* x, int incx, const void* y, int incy, void* a, int lda) {
  const GivenMatrix sum{a, order, m, n, lda};
  if (!routine.accepts({{1, is_legal(order)},
                        {2, m >= 0},
                        {3, n >= 0},
                        {6, incx != 0},
                        {8, incy != 0},
                        {10, sum.has_legal_ld()}})) {
    return;
  }
  if (m == 0 || n == 0 || alpha == 0) return;
  const Type type = routine.type;
  routine.run([&] {
    update(alpha, vector_at(x, type, m, incx), vector_at(y, type, n, incy, conjugates_y),
           sum.as(type));
  });
}

void her(const Routine& routine, Order order, Uplo uplo, int n, double alpha, const void* x,
         int incx, void* a, int lda) {
  const GivenMatrix sum{a, order, n, n, lda};
  if (!routine.accepts({{1, is_legal(order)},
                        {2, is_legal(uplo)},
                        {3, n >= 0},
                        {6, incx != 0},
                        {8, sum.has_legal_ld()}})) {
    return;
  }
  if (n == 0 || alpha == 0) return;
  const Type type = routine.type;
  const HostMatrix half = sum.as(type, uplo);
  routine.run([&] {
    update(alpha, vector_at(x, type, n, incx), vector_at(x, type, n, incx, is_complex(type)), half);
  });
}

}  // namespace cltile::blas
