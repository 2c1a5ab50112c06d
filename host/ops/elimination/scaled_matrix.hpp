// A square matrix as elimination sees it, for the claims about inverses and solutions.
#pragma once

#include <algorithm>

#include "host/inspect/rounding.hpp"
#include "host/inspect/snapshot.hpp"

namespace cltile::ops {

// One matrix of a snapshot, with a factor for each row and each column.
struct ScaledMatrix {
  const Snapshot& values;
  std::size_t item;
  std::vector<WideReal> rows = std::vector<WideReal>(values.rows(), 1);
  std::vector<WideReal> cols = rows;

  std::size_t order() const { return rows.size(); }
  Wide operator()(std::size_t i, std::size_t j) const {
    return Wide(values(item, i, j)) * rows[i] * cols[j];
  }

  std::vector<Wide> operator*(const std::vector<Wide>& vector) const {
    std::vector<Wide> product(order());
    for (std::size_t i = 0; i < order(); ++i) {
      for (std::size_t j = 0; j < order(); ++j) product[i] += (*this)(i, j) * vector[j];
    }
    return product;
  }

  WideReal norm() const {
    WideReal largest = 0;
    for (std::size_t i = 0; i < order(); ++i) {
      WideReal sum = 0;
      for (std::size_t j = 0; j < order(); ++j) sum += magnitude((*this)(i, j));
      largest = std::max(largest, sum);
    }
    return largest;
  }

  /// Makes 1 the largest magnitude in each row, and then in each column.
  void equilibrate() {
    for (const bool by_rows : {true, false}) {
      for (std::size_t line = 0; line < order(); ++line) {
        WideReal largest = 0;
        for (std::size_t k = 0; k < order(); ++k) {
          largest = std::max(largest, magnitude(by_rows ? (*this)(line, k) : (*this)(k, line)));
        }
        if (largest > 0) (by_rows ? rows : cols)[line] = 1 / largest;
      }
    }
  }
};

inline WideReal largest_magnitude(const std::vector<Wide>& vector) {
  WideReal largest = 0;
  for (const Wide value : vector) largest = std::max(largest, magnitude(value));
  return largest;
}

// How large elements become under partial pivoting. This is O(n³), so it is only asked for before
// an alarm. A pivot gives way only to one twice its size, because the device scales by powers of
// two and may rank near ties otherwise.
inline WideReal pivot_growth(const ScaledMatrix& a) {
  const std::size_t n = a.order();
  std::vector<std::vector<Wide>> rows(n, std::vector<Wide>(n));
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) rows[i][j] = a(i, j);
  }
  WideReal growth = 1;
  for (std::size_t k = 0; k < n; ++k) {
    for (std::size_t i = k + 1; i < n; ++i) {
      if (magnitude(rows[i][k]) > 2 * magnitude(rows[k][k])) std::swap(rows[i], rows[k]);
    }
    growth = std::max(growth, largest_magnitude(rows[k]));
    for (std::size_t i = k + 1; i < n && rows[k][k] != Wide(0); ++i) {
      const Wide factor = rows[i][k] / rows[k][k];
      for (std::size_t j = k; j < n; ++j) rows[i][j] -= factor * rows[k][j];
    }
  }
  return growth;
}

}  // namespace cltile::ops
