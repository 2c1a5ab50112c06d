// Multiplies a row-major 9×6 matrix by a column-major 6×450 one, as a solver that mixes C and
// Fortran arrays would. Then makes the classic slip, and lets `compare` name it.
#include <cltile/cltile.hpp>
#include <iostream>
#include <numeric>
#include <vector>

int main() try {
  constexpr std::size_t m = 9, k = 6, n = 450;
  // No two entries are equal. Constant data gives the same product in any layout.
  std::vector<double> a_by_rows(m * k), b_by_columns(k * n), c_by_rows(m * n);
  std::iota(a_by_rows.begin(), a_by_rows.end(), 1);
  std::iota(b_by_columns.begin(), b_by_columns.end(), 100);
  for (std::size_t i = 0; i < m; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      c_by_rows[i * n + j] =
          std::inner_product(&a_by_rows[i * k], &a_by_rows[i * k] + k, &b_by_columns[j * k], 0.0);
    }
  }

  const cltile::Context context;
  const cltile::Matrix<double> a(context, m, k, cltile::row_major);
  const cltile::Matrix<double> b(context, k, n, cltile::col_major);
  const cltile::Matrix<double> c(context, m, n, cltile::col_major);
  const cltile::Matrix<double> expected(context, m, n, cltile::row_major);
  a.upload(a_by_rows);
  b.upload(b_by_columns);
  expected.upload(c_by_rows);

  cltile::gemm(context, 1, a, b, 0, c);
  cltile::print(context, std::cout, c);
  const cltile::Comparison right = cltile::compare(context, c, expected);
  std::cout << right.summary;

  std::cout << "\nThe same buffer, taken for row-major:\n";
  const cltile::MatrixView<double> misread(c.buffer(), cltile::row_major, m, n);
  const cltile::Comparison wrong = cltile::compare(context, misread, expected);
  std::cout << wrong.summary;
  return right.equal() && wrong.relation == CLTILE_RELATION_OTHER_LAYOUT ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
