// One exported routine, and the two ways in which BLAS can fail.
#pragma once

#include <cltile/types.hpp>
#include <functional>
#include <initializer_list>

namespace cltile::blas {

enum class Binding { fortran, cblas };

struct Requirement {
  int position;  ///< of the argument in the CBLAS routine, where the layout is the first
  bool holds;
};

struct Routine {
  const char* stem;  ///< as in "sgemm"
  Type type;
  Binding binding;

  /// Reports the first broken requirement to the program's xerbla, or without one stops.
  bool accepts(std::initializer_list<Requirement> requirements) const;
  /// Stops the program with a message if `work` throws, because BLAS has no status to return.
  void run(const std::function<void()>& work) const noexcept;
};

}  // namespace cltile::blas
