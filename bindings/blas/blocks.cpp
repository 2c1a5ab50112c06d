#include "bindings/blas/blocks.hpp"

#include <algorithm>
#include <array>

#include "bindings/blas/staging.hpp"

namespace cltile::blas {
namespace {

struct Part {
  std::size_t first, count;
};

std::array<Part, 2> halves(std::size_t size) {
  return {{{0, size / 2}, {size / 2, size - size / 2}}};
}

}  // namespace

void multiply(Scalar alpha, const HostMatrix& a, const HostMatrix& b, Scalar beta,
              const HostMatrix& c) {
  Staging& staging = Staging::for_type(c.type);
  if (staging.fits({a, b, c})) {
    staging.run({a, b, c}, beta != 0,
                [&](const Context& context, const View& left, const View& right, const View& sum) {
                  return gemm(context, alpha, left, right, beta, sum);
                });
    return;
  }
  const std::size_t longest = std::max({c.rows, c.cols, a.cols});
  for (const auto [first, count] : halves(longest)) {
    if (longest == c.rows) {
      multiply(alpha, a.row_range(first, count), b, beta, c.row_range(first, count));
    } else if (longest == c.cols) {
      multiply(alpha, a, b.column_range(first, count), beta, c.column_range(first, count));
    } else {
      multiply(alpha, a.column_range(first, count), b.row_range(first, count),
               first == 0 ? beta : Scalar(1), c);
    }
  }
}

void update_rank_k(bool hermitian, Scalar alpha, const HostMatrix& a, Scalar beta,
                   const HostMatrix& c) {
  Staging& staging = Staging::for_type(c.type);
  if (const Operands operands{a, a.row_range(0, 0), c}; staging.fits(operands)) {
    staging.run(
        operands, beta != 0,
        [&](const Context& context, const View& factor, const View&, const View& sum) {
          return hermitian
                     ? hermitian_rank_k_update(context, alpha.re, factor, beta.re, sum, *c.triangle)
                     : symmetric_rank_k_update(context, alpha, factor, beta, sum, *c.triangle);
        });
    return;
  }
  if (a.cols > c.rows) {
    for (const auto [first, count] : halves(a.cols)) {
      update_rank_k(hermitian, alpha, a.column_range(first, count), first == 0 ? beta : Scalar(1),
                    c);
    }
    return;
  }
  auto parts = halves(c.rows);
  for (const auto [first, count] : parts) {
    update_rank_k(hermitian, alpha, a.row_range(first, count), beta,
                  c.block(first, first, count, count));
  }
  if (c.triangle == Triangle::lower) std::swap(parts[0], parts[1]);
  const auto [rows, cols] = parts;
  multiply(alpha, a.row_range(rows.first, rows.count),
           a.row_range(cols.first, cols.count).transposed(hermitian), beta,
           c.block(rows.first, cols.first, rows.count, cols.count));
}

void update(Scalar alpha, const HostMatrix& x, const HostMatrix& y, const HostMatrix& a) {
  Staging& staging = Staging::for_type(a.type);
  if (staging.fits({x, y, a})) {
    staging.run({x, y, a}, true,
                [&](const Context& context, const View& down, const View& across, const View& sum) {
                  if (!a.triangle) return rank1_update(context, alpha, down, across, sum);
                  return y.conjugated
                             ? hermitian_rank1_update(context, alpha.re, down, sum, *a.triangle)
                             : symmetric_rank1_update(context, alpha, down, sum, *a.triangle);
                });
    return;
  }
  const auto update_block = [&](Part rows, Part cols) {
    update(alpha, x.row_range(rows.first, rows.count), y.row_range(cols.first, cols.count),
           a.block(rows.first, cols.first, rows.count, cols.count));
  };
  const auto [low, high] = halves(std::max(a.rows, a.cols));
  if (a.triangle) {
    update_block(low, low);
    update_block(high, high);
    a.triangle == Triangle::upper ? update_block(low, high) : update_block(high, low);
  } else if (a.rows >= a.cols) {
    update_block(low, {0, a.cols});
    update_block(high, {0, a.cols});
  } else {
    update_block({0, a.rows}, low);
    update_block({0, a.rows}, high);
  }
}

}  // namespace cltile::blas
