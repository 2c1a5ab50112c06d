// CLBlast's C++ entry points, defined against its own declarations.
#include <clblast.h>

#include <cltile/error.hpp>
#include <complex>

#include "bindings/clblast/arguments.hpp"
#include "bindings/clblast/batches.hpp"
#include "bindings/clblast/routine.hpp"

namespace clblast {
namespace {

namespace drop_in = cltile::drop_in;
using drop_in::matrix, drop_in::scalar, drop_in::vector, drop_in::triangle_of, drop_in::type_for;
using drop_in::on_clblast, drop_in::Routine;

// cltile has no use for the program's temporary buffer, but CLBlast refuses one that is too small.
template <class T, class... Arguments>
void check_temporary(cl_mem buffer, Arguments... arguments) {
  if (buffer == nullptr) return;
  size_t size = 0;
  size_t needed = 0;
  clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr);
  const std::scoped_lock lock(drop_in::original_mutex);
  if (GemmTempBufferSize<T>(arguments..., needed) == StatusCode::kSuccess && size < needed) {
    throw cltile::InvalidArgument("the temporary buffer is too small for CLBlast");
  }
}

// The three dots, like the three gers, differ only in their names and a conjugate.
template <class T, auto* Own, bool Conjugates>
StatusCode dot(const char* name, size_t n, cl_mem result, size_t result_offset, cl_mem x,
               size_t x_offset, size_t x_inc, cl_mem y, size_t y_offset, size_t y_inc,
               cl_command_queue* queue, cl_event* event) {
  constexpr auto type = type_for<T>;
  const auto status = Routine{name, type, queue, event}.on_cltile([&](auto& context, auto& after) {
    const cltile::View left = vector(type, n, x, x_offset, x_inc);
    return cltile::gemm(context, 1, Conjugates ? left.adjoint() : left.transposed(),
                        vector(type, n, y, y_offset, y_inc), 0,
                        vector(type, 1, result, result_offset, 1), after);
  });
  return status ? *status
                : on_clblast<Own>(n, result, result_offset, x, x_offset, x_inc, y, y_offset, y_inc,
                                  queue, event);
}

template <class T, auto* Own, bool Conjugates>
StatusCode ger(const char* name, Layout layout, size_t m, size_t n, T alpha, cl_mem x,
               size_t x_offset, size_t x_inc, cl_mem y, size_t y_offset, size_t y_inc, cl_mem a,
               size_t a_offset, size_t a_ld, cl_command_queue* queue, cl_event* event) {
  constexpr auto type = type_for<T>;
  const auto status = Routine{name, type, queue, event}.on_cltile([&](auto& context, auto& after) {
    const cltile::View right = vector(type, n, y, y_offset, y_inc);
    return cltile::rank1_update(context, scalar(alpha), vector(type, m, x, x_offset, x_inc),
                                Conjugates ? right.conjugated() : right,
                                matrix(type, layout, m, n, a, a_offset, a_ld), after);
  });
  return status ? *status
                : on_clblast<Own>(layout, m, n, alpha, x, x_offset, x_inc, y, y_offset, y_inc, a,
                                  a_offset, a_ld, queue, event);
}

}  // namespace

template <class T>
StatusCode Gemm(Layout layout, Transpose op_a, Transpose op_b, size_t m, size_t n, size_t k,
                T alpha, cl_mem a, size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset,
                size_t b_ld, T beta, cl_mem c, size_t c_offset, size_t c_ld,
                cl_command_queue* queue, cl_event* event, cl_mem temporary) {
  constexpr auto type = type_for<T>;
  const auto status = Routine{"Gemm", type, queue, event}.on_cltile([&](auto& context,
                                                                        auto& after) {
    check_temporary<T>(temporary, layout, op_a, op_b, m, n, k, a_offset, a_ld, b_offset, b_ld,
                       c_offset, c_ld, queue);
    return cltile::gemm(context, scalar(alpha), matrix(type, layout, op_a, m, k, a, a_offset, a_ld),
                        matrix(type, layout, op_b, k, n, b, b_offset, b_ld), scalar(beta),
                        matrix(type, layout, m, n, c, c_offset, c_ld), after);
  });
  return status ? *status
                : on_clblast<&Gemm<T>>(layout, op_a, op_b, m, n, k, alpha, a, a_offset, a_ld, b,
                                       b_offset, b_ld, beta, c, c_offset, c_ld, queue, event,
                                       temporary);
}

template <class T>
StatusCode GemmStridedBatched(Layout layout, Transpose op_a, Transpose op_b, size_t m, size_t n,
                              size_t k, T alpha, cl_mem a, size_t a_offset, size_t a_ld,
                              size_t a_stride, cl_mem b, size_t b_offset, size_t b_ld,
                              size_t b_stride, T beta, cl_mem c, size_t c_offset, size_t c_ld,
                              size_t c_stride, size_t count, cl_command_queue* queue,
                              cl_event* event) {
  constexpr auto type = type_for<T>;
  const Routine routine{"GemmStridedBatched", type, queue, event};
  const auto status = routine.on_cltile([&](auto& context, auto& after) {
    if (count == 0 || c_stride == 0) throw cltile::InvalidArgument("the count or C's stride is 0");
    return cltile::gemm(
        context, scalar(alpha),
        matrix(type, layout, op_a, m, k, a, a_offset, a_ld).batched(count, a_stride),
        matrix(type, layout, op_b, k, n, b, b_offset, b_ld).batched(count, b_stride), scalar(beta),
        matrix(type, layout, m, n, c, c_offset, c_ld).batched(count, c_stride), after);
  });
  return status ? *status
                : on_clblast<&GemmStridedBatched<T>>(
                      layout, op_a, op_b, m, n, k, alpha, a, a_offset, a_ld, a_stride, b, b_offset,
                      b_ld, b_stride, beta, c, c_offset, c_ld, c_stride, count, queue, event);
}

template <class T>
StatusCode GemmBatched(Layout layout, Transpose op_a, Transpose op_b, size_t m, size_t n, size_t k,
                       const T* alphas, cl_mem a, const size_t* a_offsets, size_t a_ld, cl_mem b,
                       const size_t* b_offsets, size_t b_ld, const T* betas, cl_mem c,
                       const size_t* c_offsets, size_t c_ld, size_t count, cl_command_queue* queue,
                       cl_event* event) {
  constexpr auto type = type_for<T>;
  const auto product = [&](size_t index) -> drop_in::Product {
    return {scalar(alphas[index]), matrix(type, layout, op_a, m, k, a, a_offsets[index], a_ld),
            matrix(type, layout, op_b, k, n, b, b_offsets[index], b_ld), scalar(betas[index]),
            matrix(type, layout, m, n, c, c_offsets[index], c_ld)};
  };
  const Routine routine{"GemmBatched", type, queue, event};
  const auto status = routine.on_cltile([&](auto& context, auto& after) {
    return drop_in::gemm_each(context, count, product, after);
  });
  if (status) return *status;
  // CLBlast waits for the queue in this routine. Under the lock, other threads would wait with it.
  clFinish(*queue);
  return on_clblast<&GemmBatched<T>>(layout, op_a, op_b, m, n, k, alphas, a, a_offsets, a_ld, b,
                                     b_offsets, b_ld, betas, c, c_offsets, c_ld, count, queue,
                                     event);
}

template <class T>
StatusCode Gemv(Layout layout, Transpose op, size_t m, size_t n, T alpha, cl_mem a, size_t a_offset,
                size_t a_ld, cl_mem x, size_t x_offset, size_t x_inc, T beta, cl_mem y,
                size_t y_offset, size_t y_inc, cl_command_queue* queue, cl_event* event) {
  constexpr auto type = type_for<T>;
  const auto status =
      Routine{"Gemv", type, queue, event}.on_cltile([&](auto& context, auto& after) {
        const auto [rows, cols] = op == Transpose::kNo ? std::pair(m, n) : std::pair(n, m);
        return cltile::gemm(context, scalar(alpha),
                            matrix(type, layout, op, rows, cols, a, a_offset, a_ld),
                            vector(type, cols, x, x_offset, x_inc), scalar(beta),
                            vector(type, rows, y, y_offset, y_inc), after);
      });
  return status ? *status
                : on_clblast<&Gemv<T>>(layout, op, m, n, alpha, a, a_offset, a_ld, x, x_offset,
                                       x_inc, beta, y, y_offset, y_inc, queue, event);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define DEFINE_DOT(Name, conjugates)                                                              \
  template <class T>                                                                              \
  StatusCode Name(size_t n, cl_mem result, size_t result_offset, cl_mem x, size_t x_offset,       \
                  size_t x_inc, cl_mem y, size_t y_offset, size_t y_inc, cl_command_queue* queue, \
                  cl_event* event) {                                                              \
    return dot<T, &Name<T>, conjugates>(#Name, n, result, result_offset, x, x_offset, x_inc, y,   \
                                        y_offset, y_inc, queue, event);                           \
  }
DEFINE_DOT(Dot, false)
DEFINE_DOT(Dotu, false)
DEFINE_DOT(Dotc, true)

#define DEFINE_GER(Name, conjugates)                                                        \
  template <class T>                                                                        \
  StatusCode Name(Layout layout, size_t m, size_t n, T alpha, cl_mem x, size_t x_offset,    \
                  size_t x_inc, cl_mem y, size_t y_offset, size_t y_inc, cl_mem a,          \
                  size_t a_offset, size_t a_ld, cl_command_queue* queue, cl_event* event) { \
    return ger<T, &Name<T>, conjugates>(#Name, layout, m, n, alpha, x, x_offset, x_inc, y,  \
                                        y_offset, y_inc, a, a_offset, a_ld, queue, event);  \
  }
DEFINE_GER(Ger, false)
DEFINE_GER(Geru, false)
DEFINE_GER(Gerc, true)
// NOLINTEND(bugprone-macro-parentheses)

template <class T>
StatusCode Syr(Layout layout, Triangle triangle, size_t n, T alpha, cl_mem x, size_t x_offset,
               size_t x_inc, cl_mem a, size_t a_offset, size_t a_ld, cl_command_queue* queue,
               cl_event* event) {
  constexpr auto type = type_for<T>;
  const auto status = Routine{"Syr", type, queue, event}.on_cltile([&](auto& context, auto& after) {
    return cltile::symmetric_rank1_update(
        context, scalar(alpha), vector(type, n, x, x_offset, x_inc),
        matrix(type, layout, n, n, a, a_offset, a_ld), triangle_of(triangle), after);
  });
  return status ? *status
                : on_clblast<&Syr<T>>(layout, triangle, n, alpha, x, x_offset, x_inc, a, a_offset,
                                      a_ld, queue, event);
}

template <class Real>
StatusCode Her(Layout layout, Triangle triangle, size_t n, Real alpha, cl_mem x, size_t x_offset,
               size_t x_inc, cl_mem a, size_t a_offset, size_t a_ld, cl_command_queue* queue,
               cl_event* event) {
  constexpr auto type = type_for<std::complex<Real>>;
  const auto status = Routine{"Her", type, queue, event}.on_cltile([&](auto& context, auto& after) {
    return cltile::hermitian_rank1_update(context, alpha, vector(type, n, x, x_offset, x_inc),
                                          matrix(type, layout, n, n, a, a_offset, a_ld),
                                          triangle_of(triangle), after);
  });
  return status ? *status
                : on_clblast<&Her<Real>>(layout, triangle, n, alpha, x, x_offset, x_inc, a,
                                         a_offset, a_ld, queue, event);
}

// To CLBlast, either kind of transposition means Aᵀ·A here, and Aᴴ·A in Herk.
template <class T>
StatusCode Syrk(Layout layout, Triangle triangle, Transpose op, size_t n, size_t k, T alpha,
                cl_mem a, size_t a_offset, size_t a_ld, T beta, cl_mem c, size_t c_offset,
                size_t c_ld, cl_command_queue* queue, cl_event* event) {
  constexpr auto type = type_for<T>;
  const auto status = Routine{"Syrk", type, queue, event}.on_cltile([&](auto& context,
                                                                        auto& after) {
    const Transpose meant = op == Transpose::kConjugate ? Transpose::kYes : op;
    return cltile::symmetric_rank_k_update(
        context, scalar(alpha), matrix(type, layout, meant, n, k, a, a_offset, a_ld), scalar(beta),
        matrix(type, layout, n, n, c, c_offset, c_ld), triangle_of(triangle), after);
  });
  return status ? *status
                : on_clblast<&Syrk<T>>(layout, triangle, op, n, k, alpha, a, a_offset, a_ld, beta,
                                       c, c_offset, c_ld, queue, event);
}

template <class Real>
StatusCode Herk(Layout layout, Triangle triangle, Transpose op, size_t n, size_t k, Real alpha,
                cl_mem a, size_t a_offset, size_t a_ld, Real beta, cl_mem c, size_t c_offset,
                size_t c_ld, cl_command_queue* queue, cl_event* event) {
  constexpr auto type = type_for<std::complex<Real>>;
  const auto status =
      Routine{"Herk", type, queue, event}.on_cltile([&](auto& context, auto& after) {
        const Transpose meant = op == Transpose::kYes ? Transpose::kConjugate : op;
        return cltile::hermitian_rank_k_update(
            context, alpha, matrix(type, layout, meant, n, k, a, a_offset, a_ld), beta,
            matrix(type, layout, n, n, c, c_offset, c_ld), triangle_of(triangle), after);
      });
  return status ? *status
                : on_clblast<&Herk<Real>>(layout, triangle, op, n, k, alpha, a, a_offset, a_ld,
                                          beta, c, c_offset, c_ld, queue, event);
}

// Programs call this so that CLBlast lets go of their OpenCL contexts.
StatusCode ClearCache() {
  drop_in::release_contexts();
  return on_clblast<&ClearCache>();
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define INSTANTIATE(Name, T) template decltype(Name<T>) Name<T>;
// NOLINTEND(bugprone-macro-parentheses)
#define FOR_REAL(Name) INSTANTIATE(Name, float) INSTANTIATE(Name, double) INSTANTIATE(Name, cl_half)
#define FOR_COMPLEX(Name) \
  INSTANTIATE(Name, std::complex<float>) INSTANTIATE(Name, std::complex<double>)
#define FOR_ALL(Name) FOR_REAL(Name) FOR_COMPLEX(Name)
#define FOR_PARTS(Name) INSTANTIATE(Name, float) INSTANTIATE(Name, double)
FOR_ALL(Gemm)
FOR_ALL(GemmStridedBatched)
FOR_ALL(GemmBatched)
FOR_ALL(Gemv)
FOR_REAL(Dot)
FOR_COMPLEX(Dotu)
FOR_COMPLEX(Dotc)
FOR_REAL(Ger)
FOR_COMPLEX(Geru)
FOR_COMPLEX(Gerc)
FOR_REAL(Syr)
FOR_PARTS(Her)
FOR_ALL(Syrk)
FOR_PARTS(Herk)

}  // namespace clblast
