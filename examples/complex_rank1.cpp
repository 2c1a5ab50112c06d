// A complex 8×7 rank-1 update. The matrix carries its shape, so printing it needs no stride.
#include <cltile/cltile.hpp>
#include <complex>
#include <iostream>
#include <vector>

int main() try {
  using Complex = std::complex<float>;
  const std::vector<Complex> xs{1, 2, 3, 4, 5, 6, 7, {8, 1}};
  const std::vector<Complex> ys{1, 2, 3, 4, 5, 6, {7, 1}};

  const cltile::Context context;
  const cltile::Vector<Complex> x(context, xs.size()), y(context, ys.size());
  const cltile::Matrix<Complex> a(context, xs.size(), ys.size(), cltile::col_major);
  x.upload(xs);
  y.upload(ys);
  cltile::fill(context, 0, a);

  cltile::rank1_update(context, 1, x, y.conjugated(), a);  // BLAS's gerc
  cltile::print(context, std::cout, a);

  std::vector<Complex> expected;
  for (const Complex down : xs) {
    for (const Complex across : ys) expected.push_back(down * conj(across));
  }
  return a.download(cltile::row_major) == expected ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
