// CLBlast's C entry points, defined against its own declarations. Each calls its C++ twin.
#include <clblast.h>
#include <clblast_c.h>

#include <complex>
#include <type_traits>

namespace {

template <class T>
using Cpp =
    std::conditional_t<std::is_same_v<T, cl_float2>, std::complex<float>,
                       std::conditional_t<std::is_same_v<T, cl_double2>, std::complex<double>, T>>;

template <class To, class From>
To converted(From value) {
  if constexpr (std::is_union_v<From>) {
    return {value.s[0], value.s[1]};
  } else if constexpr (std::is_union_v<std::remove_pointer_t<From>>) {
    return reinterpret_cast<To>(value);  // both are arrays of real and imaginary parts
  } else {
    return static_cast<To>(value);
  }
}

template <class... To, class... From>
CLBlastStatusCode call(clblast::StatusCode (*function)(To...), From... arguments) {
  return static_cast<CLBlastStatusCode>(function(converted<To>(arguments)...));
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define GEMM_FORM(name, Name, T, temporary, ...)                                                   \
  CLBlastStatusCode CLBlast##name(CLBlastLayout layout, CLBlastTranspose op_a,                     \
                                  CLBlastTranspose op_b, size_t m, size_t n, size_t k, T alpha,    \
                                  cl_mem a, size_t a_offset, size_t a_ld, cl_mem b,                \
                                  size_t b_offset, size_t b_ld, T beta, cl_mem c, size_t c_offset, \
                                  size_t c_ld, cl_command_queue* queue, __VA_ARGS__) {             \
    return call(&clblast::Name<Cpp<T>>, layout, op_a, op_b, m, n, k, alpha, a, a_offset, a_ld, b,  \
                b_offset, b_ld, beta, c, c_offset, c_ld, queue, event, temporary);                 \
  }
#define GEMM(name, Name, T) GEMM_FORM(name, Name, T, nullptr, cl_event* event)
#define GEMM_WITH_TEMPORARY(name, Name, T) \
  GEMM_FORM(name, Name, T, temporary, cl_event* event, cl_mem temporary)

#define STRIDED_BATCH(name, Name, T)                                                             \
  CLBlastStatusCode CLBlast##name(                                                               \
      CLBlastLayout layout, CLBlastTranspose op_a, CLBlastTranspose op_b, size_t m, size_t n,    \
      size_t k, T alpha, cl_mem a, size_t a_offset, size_t a_ld, size_t a_stride, cl_mem b,      \
      size_t b_offset, size_t b_ld, size_t b_stride, T beta, cl_mem c, size_t c_offset,          \
      size_t c_ld, size_t c_stride, size_t count, cl_command_queue* queue, cl_event* event) {    \
    return call(&clblast::Name<Cpp<T>>, layout, op_a, op_b, m, n, k, alpha, a, a_offset, a_ld,   \
                a_stride, b, b_offset, b_ld, b_stride, beta, c, c_offset, c_ld, c_stride, count, \
                queue, event);                                                                   \
  }

#define BATCH(name, Name, T)                                                                     \
  CLBlastStatusCode CLBlast##name(                                                               \
      CLBlastLayout layout, CLBlastTranspose op_a, CLBlastTranspose op_b, size_t m, size_t n,    \
      size_t k, const T* alphas, cl_mem a, const size_t* a_offsets, size_t a_ld, cl_mem b,       \
      const size_t* b_offsets, size_t b_ld, const T* betas, cl_mem c, const size_t* c_offsets,   \
      size_t c_ld, size_t count, cl_command_queue* queue, cl_event* event) {                     \
    return call(&clblast::Name<Cpp<T>>, layout, op_a, op_b, m, n, k, alphas, a, a_offsets, a_ld, \
                b, b_offsets, b_ld, betas, c, c_offsets, c_ld, count, queue, event);             \
  }

#define GEMV(name, Name, T)                                                                      \
  CLBlastStatusCode CLBlast##name(                                                               \
      CLBlastLayout layout, CLBlastTranspose op, size_t m, size_t n, T alpha, cl_mem a,          \
      size_t a_offset, size_t a_ld, cl_mem x, size_t x_offset, size_t x_inc, T beta, cl_mem y,   \
      size_t y_offset, size_t y_inc, cl_command_queue* queue, cl_event* event) {                 \
    return call(&clblast::Name<Cpp<T>>, layout, op, m, n, alpha, a, a_offset, a_ld, x, x_offset, \
                x_inc, beta, y, y_offset, y_inc, queue, event);                                  \
  }

#define DOT(name, Name, T)                                                                         \
  CLBlastStatusCode CLBlast##name(size_t n, cl_mem result, size_t result_offset, cl_mem x,         \
                                  size_t x_offset, size_t x_inc, cl_mem y, size_t y_offset,        \
                                  size_t y_inc, cl_command_queue* queue, cl_event* event) {        \
    return call(&clblast::Name<Cpp<T>>, n, result, result_offset, x, x_offset, x_inc, y, y_offset, \
                y_inc, queue, event);                                                              \
  }

#define RANK_1(name, Name, T)                                                                  \
  CLBlastStatusCode CLBlast##name(CLBlastLayout layout, size_t m, size_t n, T alpha, cl_mem x, \
                                  size_t x_offset, size_t x_inc, cl_mem y, size_t y_offset,    \
                                  size_t y_inc, cl_mem a, size_t a_offset, size_t a_ld,        \
                                  cl_command_queue* queue, cl_event* event) {                  \
    return call(&clblast::Name<Cpp<T>>, layout, m, n, alpha, x, x_offset, x_inc, y, y_offset,  \
                y_inc, a, a_offset, a_ld, queue, event);                                       \
  }

#define TRIANGLE_RANK_1(name, Name, T)                                                        \
  CLBlastStatusCode CLBlast##name(CLBlastLayout layout, CLBlastTriangle triangle, size_t n,   \
                                  T alpha, cl_mem x, size_t x_offset, size_t x_inc, cl_mem a, \
                                  size_t a_offset, size_t a_ld, cl_command_queue* queue,      \
                                  cl_event* event) {                                          \
    return call(&clblast::Name<Cpp<T>>, layout, triangle, n, alpha, x, x_offset, x_inc, a,    \
                a_offset, a_ld, queue, event);                                                \
  }

#define TRIANGLE_RANK_K(name, Name, T)                                                             \
  CLBlastStatusCode CLBlast##name(CLBlastLayout layout, CLBlastTriangle triangle,                  \
                                  CLBlastTranspose op, size_t n, size_t k, T alpha, cl_mem a,      \
                                  size_t a_offset, size_t a_ld, T beta, cl_mem c, size_t c_offset, \
                                  size_t c_ld, cl_command_queue* queue, cl_event* event) {         \
    return call(&clblast::Name<Cpp<T>>, layout, triangle, op, n, k, alpha, a, a_offset, a_ld,      \
                beta, c, c_offset, c_ld, queue, event);                                            \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define IN_SDH(FORM, stem, Name) \
  FORM(S##stem, Name, float) FORM(D##stem, Name, double) FORM(H##stem, Name, cl_half)
#define IN_CZ(FORM, stem, Name) FORM(C##stem, Name, cl_float2) FORM(Z##stem, Name, cl_double2)
#define IN_ALL(FORM, stem, Name) IN_SDH(FORM, stem, Name) IN_CZ(FORM, stem, Name)
#define IN_CZ_WITH_REAL_SCALARS(FORM, stem, Name) \
  FORM(C##stem, Name, float) FORM(Z##stem, Name, double)

extern "C" {
IN_ALL(GEMM, gemm, Gemm)
IN_ALL(GEMM_WITH_TEMPORARY, gemmWithTempBuffer, Gemm)
IN_ALL(STRIDED_BATCH, gemmStridedBatched, GemmStridedBatched)
IN_ALL(BATCH, gemmBatched, GemmBatched)
IN_ALL(GEMV, gemv, Gemv)
IN_SDH(DOT, dot, Dot)
IN_CZ(DOT, dotu, Dotu)
IN_CZ(DOT, dotc, Dotc)
IN_SDH(RANK_1, ger, Ger)
IN_CZ(RANK_1, geru, Geru)
IN_CZ(RANK_1, gerc, Gerc)
IN_SDH(TRIANGLE_RANK_1, syr, Syr)
IN_CZ_WITH_REAL_SCALARS(TRIANGLE_RANK_1, her, Her)
IN_ALL(TRIANGLE_RANK_K, syrk, Syrk)
IN_CZ_WITH_REAL_SCALARS(TRIANGLE_RANK_K, herk, Herk)

CLBlastStatusCode CLBlastClearCache() { return call(&clblast::ClearCache); }
}
