#include "tools/command/method.hpp"

#include <cltile/error.hpp>
#include <cmath>
#include <complex>

namespace cltile::command {
namespace {

// A looser test than the library's, which spares most other matrices a wasted attempt.
template <class T>
bool could_be_definite(const T* a, std::size_t n) {
  const auto at = [&](std::size_t i, std::size_t j) {
    const Scalar entry(a[i * n + j]);
    return std::complex(entry.re, entry.im);
  };
  for (std::size_t i = 0; i < n; ++i) {
    if (!(at(i, i).real() > 0)) return false;
    for (std::size_t j = 0; j < i; ++j) {
      const double bound = std::sqrt(at(i, i).real()) * std::sqrt(at(j, j).real());
      if (!(abs(at(i, j)) < bound && abs(at(i, j) - conj(at(j, i))) <= 1e-4 * bound)) return false;
    }
  }
  return true;
}

bool could_all_be_definite(const AnyMatrix& a) {
  const std::shared_ptr<void> memory = a.map_memory();
  return visit_type(a.type(), [&]<class T>(T) {
    for (std::size_t first = 0; first < a.element_count(); first += a.rows() * a.rows()) {
      if (!could_be_definite(static_cast<const T*>(memory.get()) + first, a.rows())) return false;
    }
    return true;
  });
}

}  // namespace

const char* by_best_method(const AnyMatrix& a, const std::function<void(bool)>& compute) {
  if (could_all_be_definite(a)) {
    try {
      compute(true);
      return "positive definite (Cholesky)";
    } catch (const SingularError&) {
      // The general method either succeeds or finds the real cause.
    }
  }
  compute(false);
  return "general (partial pivoting)";
}

}  // namespace cltile::command
