#include "bindings/blas/routine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cstdlib>
#include <exception>
#include <string>

// The handlers of the program or of its own BLAS, each null where there is none. Defining them
// here would replace them for every other BLAS and LAPACK routine too.
extern "C" {
[[gnu::weak]] void xerbla_(const char* name, const int* position, std::size_t name_length);
[[gnu::weak]] void cblas_xerbla(int position, const char* name, const char* format, ...);
// While this is set, Netlib's cblas_xerbla renumbers arguments that its row-major calls swapped.
[[gnu::weak]] extern int RowMajorStrg;
}

namespace cltile::blas {
namespace {

std::string name_of(const Routine& routine) {
  return (routine.binding == Binding::cblas ? "cblas_" : "") + std::string(routine.stem);
}

[[noreturn]] void stop(const Routine& routine, std::string_view reason) {
  fmt::print(stderr, "cltile_blas: {}: {}\n", name_of(routine), reason);
  // exit() flushes Fortran's units, but may run only once.
  static std::atomic_flag exiting;
  if (exiting.test_and_set()) std::_Exit(EXIT_FAILURE);
  std::exit(EXIT_FAILURE);
}

void report_illegal_argument(const Routine& routine, int position) {
  if (routine.binding == Binding::cblas && cblas_xerbla != nullptr) {
    if (&RowMajorStrg != nullptr) RowMajorStrg = 0;
    cblas_xerbla(position, name_of(routine).c_str(), "");
  } else if (routine.binding == Binding::fortran && xerbla_ != nullptr) {
    std::string name = fmt::format("{:6}", routine.stem);
    for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
    xerbla_(name.c_str(), &position, name.size());
  } else {
    stop(routine, fmt::format("argument {} has an illegal value", position));
  }
}

}  // namespace

bool Routine::accepts(std::initializer_list<Requirement> requirements) const {
  const auto* broken = std::ranges::find(requirements, false, &Requirement::holds);
  if (broken == requirements.end()) return true;
  report_illegal_argument(*this, broken->position - (binding == Binding::fortran ? 1 : 0));
  return false;
}

void Routine::run(const std::function<void()>& work) const noexcept {
  try {
    work();
  } catch (const std::exception& error) {
    stop(*this, error.what());
  }
}

}  // namespace cltile::blas
