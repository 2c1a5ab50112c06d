// The LAPACK routines of each element type, with their workspace allocated beforehand.
#pragma once

#include <algorithm>
#include <complex>
#include <tuple>
#include <vector>

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapack.h>

namespace cltile::benchmark {

/// Of four things in BLAS's order s, d, c, z, the one for T.
template <class T, class... Four>
constexpr auto for_type(Four... four) {
  constexpr bool is_real = std::is_floating_point_v<T>;
  return std::get<(is_real ? 0 : 2) + (sizeof(std::real(T{})) == 8)>(std::tuple(four...));
}

// A routine that takes a string is a macro, which adds the string's length.
#define LAPACK_CALLER(routine) [](auto... arguments) { routine(arguments...); }
#define LAPACK_FOR_T(name)                                                  \
  for_type<T>(LAPACK_CALLER(LAPACK_s##name), LAPACK_CALLER(LAPACK_d##name), \
              LAPACK_CALLER(LAPACK_c##name), LAPACK_CALLER(LAPACK_z##name))

/// getrf and getri, in place. They serve either layout, since (Aᵀ)⁻¹ = (A⁻¹)ᵀ.
template <class T>
class LapackInverter {
 public:
  explicit LapackInverter(std::size_t order) : n_(static_cast<lapack_int>(order)), pivots_(order) {
    T wanted{};
    getri(nullptr, &wanted, -1);
    work_.resize(std::max(order, static_cast<std::size_t>(std::real(wanted))));
  }

  void operator()(T* matrix) {
    lapack_int info = 0;
    LAPACK_FOR_T(getrf)(&n_, &n_, matrix, &n_, pivots_.data(), &info);
    getri(matrix, work_.data(), static_cast<lapack_int>(work_.size()));
  }

 private:
  void getri(T* matrix, T* work, lapack_int work_size) {
    lapack_int info = 0;
    LAPACK_FOR_T(getri)(&n_, matrix, &n_, pivots_.data(), work, &work_size, &info);
  }

  lapack_int n_;
  std::vector<lapack_int> pivots_;
  std::vector<T> work_;
};

/// potrf and potri, in place. They leave the inverse in the column-major lower triangle.
template <class T>
void lapack_invert_definite(T* matrix, std::size_t order) {
  const auto n = static_cast<lapack_int>(order);
  lapack_int info = 0;
  LAPACK_FOR_T(potrf)("L", &n, matrix, &n, &info);
  LAPACK_FOR_T(potri)("L", &n, matrix, &n, &info);
}

/// gesv on its own column-major copies of A and B. The copy of B becomes X.
template <class T>
struct LapackSolver {
  void operator()(std::size_t item) {
    const auto n = static_cast<lapack_int>(order), columns = static_cast<lapack_int>(sides);
    lapack_int info = 0;
    LAPACK_FOR_T(gesv)
    (&n, &columns, &a[item * order * order], &n, &pivots[item * order], &b[item * order * sides],
     &n, &info);
  }

  /// gesv's two halves, for the first matrix.
  void factor() {
    const auto n = static_cast<lapack_int>(order);
    lapack_int info = 0;
    LAPACK_FOR_T(getrf)(&n, &n, a.data(), &n, pivots.data(), &info);
  }
  void substitute() {
    const auto n = static_cast<lapack_int>(order), columns = static_cast<lapack_int>(sides);
    lapack_int info = 0;
    LAPACK_FOR_T(getrs)("N", &n, &columns, a.data(), &n, pivots.data(), b.data(), &n, &info);
  }

  std::size_t order, sides, batch;
  std::vector<T> a = std::vector<T>(batch * order * order);
  std::vector<T> b = std::vector<T>(batch * order * sides);
  std::vector<lapack_int> pivots = std::vector<lapack_int>(batch * order);
};

/// gesvd for the values alone, on its own copy of a real matrix.
template <class T>
struct LapackSpectrum {
  void operator()(std::size_t item, T* values) {
    const auto n = static_cast<lapack_int>(order), work_size = static_cast<lapack_int>(work.size());
    T* matrix = &a[item * order * order];
    lapack_int info = 0;
    if constexpr (std::same_as<T, float>) {
      LAPACK_sgesvd("N", "N", &n, &n, matrix, &n, values, nullptr, &n, nullptr, &n, work.data(),
                    &work_size, &info);
    } else {
      LAPACK_dgesvd("N", "N", &n, &n, matrix, &n, values, nullptr, &n, nullptr, &n, work.data(),
                    &work_size, &info);
    }
  }

  std::size_t order, batch;
  std::vector<T> a = std::vector<T>(batch * order * order);
  std::vector<T> work = std::vector<T>(256 * order);  // more than its blocked form asks for
};

}  // namespace cltile::benchmark
