// Sides are odd and layouts mixed, so that every kernel meets its edges. Each operation is one
// function and one entry of the table at the end.
#include "tools/command/check/exercises.hpp"

#include <algorithm>
#include <cltile/cltile.hpp>
#include <cmath>
#include <random>

namespace cltile::command {
namespace {

template <class T>
T narrowed(Grid::Number value) {
  if constexpr (is_complex(type_of<T>)) {
    return T(value);
  } else {
    return static_cast<T>(value.real());
  }
}

Grid::Number as_number(Scalar value) { return {value.re, value.im}; }

// The same in every run, and exact in `type`. Parts lie between -1 and 1.
Grid random_grid(Type type, std::size_t rows, std::size_t cols) {
  std::mt19937_64 random(rows * 1000 + cols);
  std::uniform_real_distribution<double> part(-1, 1);
  Grid grid{rows, cols};
  for (Grid::Number& element : grid.by_rows) {
    const Grid::Number drawn{part(random), part(random)};
    element = visit_type(type, [&]<class T>(T) { return as_number(narrowed<T>(drawn)); });
  }
  return grid;
}

Grid::Number factor_for(Type type) { return {0.75, is_complex(type) ? -0.5 : 0}; }

Attempt attempt_gemm(const Context& context, Type type) {
  const Grid a = random_grid(type, 151, 67);
  const Grid b = random_grid(type, 131, 67);
  Grid c = random_grid(type, a.rows, b.rows);
  const AnyMatrix result = to_device(context, type, c, col_major);
  const Grid::Number alpha = factor_for(type);
  gemm(context, alpha, to_device(context, type, a, col_major),
       to_device(context, type, b, col_major).adjoint(), -2, result);

  for (std::size_t i = 0; i < c.rows; ++i) {
    for (std::size_t j = 0; j < c.cols; ++j) {
      c(i, j) *= -2;
      for (std::size_t p = 0; p < a.cols; ++p) c(i, j) += alpha * a(i, p) * conj(b(j, p));
    }
  }
  return {result, c};
}

Attempt attempt_rank1(const Context& context, Type type) {
  const Grid x = random_grid(type, 45, 1);
  const Grid y = random_grid(type, 71, 1);
  Grid a = random_grid(type, x.rows, y.rows);
  const AnyMatrix result = to_device(context, type, a, col_major);
  const Grid::Number alpha = factor_for(type);
  rank1_update(context, alpha, to_device(context, type, x),
               to_device(context, type, y).conjugated(), result);

  for (std::size_t i = 0; i < a.rows; ++i) {
    for (std::size_t j = 0; j < a.cols; ++j) a(i, j) += alpha * x(i, 0) * conj(y(j, 0));
  }
  return {result, a};
}

// One triangle gets the symmetric update and the other the Hermitian one.
Attempt attempt_triangles(const Context& context, Type type) {
  const Grid x = random_grid(type, 37, 1);
  Grid a = random_grid(type, x.rows, x.rows);
  const AnyMatrix vector = to_device(context, type, x);
  const AnyMatrix result = to_device(context, type, a);
  symmetric_rank1_update(context, 1, vector, result, Triangle::upper);
  hermitian_rank1_update(context, -0.5, vector, result, Triangle::lower);

  for (std::size_t i = 0; i < a.rows; ++i) {
    for (std::size_t j = 0; j < a.cols; ++j) {
      if (i <= j) a(i, j) += x(i, 0) * x(j, 0);
      if (i >= j) a(i, j) -= 0.5 * x(i, 0) * conj(x(j, 0));
    }
    a(i, i).imag(0);
  }
  return {result, a};
}

struct Invertible {
  Grid a, inverse;
};

// I + u·vᵀ has the inverse I - u·vᵀ/(1 + vᵀ·u). Its rows are rotated, so that elimination pivots.
Invertible invertible(Type type, std::size_t n) {
  const Grid uv = random_grid(type, n, 2);
  const auto outer = [&](std::size_t i, std::size_t j) {
    return uv(i, 0) * uv(j, 1) / static_cast<double>(4 * n);
  };
  Grid::Number denominator = 1;
  for (std::size_t i = 0; i < n; ++i) denominator += outer(i, i);
  Invertible pair{{n, n}, {n, n}};
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      const double identity = i == j ? 1 : 0;
      pair.a((i + 7) % n, j) = identity + outer(i, j);
      pair.inverse(i, (j + 7) % n) = identity - outer(i, j) / denominator;
    }
  }
  return pair;
}

Attempt attempt_invert(const Context& context, Type type) {
  const auto [a, inverse] = invertible(type, 101);
  const AnyMatrix result(context, type, a.rows, a.cols, col_major);
  invert(context, to_device(context, type, a), result);
  return {result, inverse};
}

Attempt attempt_solve(const Context& context, Type type) {
  const auto [a, inverse] = invertible(type, 101);
  const Grid b = random_grid(type, a.rows, 3);
  const AnyMatrix result(context, type, b.rows, b.cols, col_major);
  solve(context, to_device(context, type, a), to_device(context, type, b), result);

  Grid x{b.rows, b.cols};
  for (std::size_t i = 0; i < x.rows; ++i) {
    for (std::size_t j = 0; j < x.cols; ++j) {
      for (std::size_t p = 0; p < x.rows; ++p) x(i, j) += inverse(i, p) * b(p, j);
    }
  }
  return {result, x};
}

// A reflection I - 2·u·uᴴ/|u|² with its columns scaled has those scales as its singular values.
Attempt attempt_singular_values(const Context& context, Type type) {
  const Grid u = random_grid(type, 53, 1);
  double square = 0;
  for (const Grid::Number element : u.by_rows) square += std::norm(element);
  Grid a{u.rows, 37};
  Grid values{a.cols, 1};
  for (std::size_t j = 0; j < a.cols; ++j) {
    values(j, 0) = static_cast<double>(a.cols - j);
    for (std::size_t i = 0; i < a.rows; ++i) {
      a(i, j) = ((i == j ? 1.0 : 0.0) - 2 / square * u(i, 0) * conj(u(j, 0))) * values(j, 0);
    }
  }
  const AnyMatrix result(context, real_type(type), values.rows, 1);
  singular_values(context, to_device(context, type, a), result);
  return {result, values};
}

// Copies an adjoint into the corner of an identity.
Attempt attempt_copy(const Context& context, Type type) {
  const Grid from = random_grid(type, 35, 19);
  Grid to{41, 43};
  const AnyMatrix result = to_device(context, type, random_grid(type, to.rows, to.cols));
  set_identity(context, result);
  copy(context, to_device(context, type, from).adjoint(), result.block(0, 0, from.cols, from.rows));

  for (std::size_t i = 0; i < to.rows; ++i) to(i, i) = 1;
  for (std::size_t i = 0; i < from.cols; ++i) {
    for (std::size_t j = 0; j < from.rows; ++j) to(i, j) = conj(from(j, i));
  }
  return {result, to};
}

constexpr Exercise exercise_table[] = {
    {"gemm", attempt_gemm},
    {"rank1", attempt_rank1},
    {"rank1-triangle", attempt_triangles},
    {.operation = "invert", .attempt = attempt_invert, .takes_half = false},
    {.operation = "copy-fill", .attempt = attempt_copy, .runs_on_clblast = false},
    {.operation = "solve", .attempt = attempt_solve, .takes_half = false},
    {.operation = "singular-values",
     .attempt = attempt_singular_values,
     .takes_half = false,
     .runs_on_clblast = false},
};

}  // namespace

AnyMatrix to_device(const Context& context, Type type, const Grid& grid, Layout layout) {
  AnyMatrix matrix(context, type, grid.rows, grid.cols, layout);
  visit_type(type, [&]<class T>(T) {
    std::vector<T> elements(grid.by_rows.size());
    std::ranges::transform(grid.by_rows, elements.begin(), narrowed<T>);
    upload<T>(context, elements, MatrixView<T>(matrix), row_major);
  });
  return matrix;
}

Grid to_host(const AnyMatrix& matrix) {
  Grid grid{matrix.rows(), matrix.cols()};
  visit_type(matrix.type(), [&]<class T>(T) {
    std::ranges::transform(download(matrix.context(), MatrixView<T>(matrix), row_major),
                           grid.by_rows.begin(), as_number);
  });
  return grid;
}

std::span<const Exercise> exercises() { return exercise_table; }

}  // namespace cltile::command
