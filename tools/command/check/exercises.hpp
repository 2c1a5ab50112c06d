// The problems of `cltile check`: one for each operation, with an answer known on the host.
#pragma once

#include <cltile/matrix.hpp>
#include <complex>
#include <span>
#include <string_view>
#include <vector>

namespace cltile::command {

/// A small matrix on the host.
struct Grid {
  using Number = std::complex<double>;

  std::size_t rows = 0, cols = 0;
  std::vector<Number> by_rows = std::vector<Number>(rows * cols);

  Number& operator()(std::size_t i, std::size_t j) { return by_rows[i * cols + j]; }
  Number operator()(std::size_t i, std::size_t j) const { return by_rows[i * cols + j]; }
};

AnyMatrix to_device(const Context& context, Type type, const Grid& grid, Layout layout = row_major);
Grid to_host(const AnyMatrix& matrix);

struct Attempt {
  AnyMatrix result;
  Grid answer;
};

struct Exercise {
  std::string_view operation;
  Attempt (*attempt)(const Context& context, Type type);
  bool takes_half = true;
  bool runs_on_clblast = true;
};

/// The most important first, in case time runs out.
std::span<const Exercise> exercises();

}  // namespace cltile::command
