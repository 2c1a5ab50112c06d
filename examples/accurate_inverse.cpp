// Inverts an ill-conditioned 100×100 covariance matrix as on a GPU without fp64. In float only a
// few digits are right, and the report says so. Double works there too, in pairs of floats.
#include <cltile/cltile.hpp>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <vector>

namespace {

// The covariance of a slowly changing signal is rho^|i - j|. Its inverse is known: tridiagonal.
constexpr int order = 100;
constexpr double rho = 0.9995;

double exact_inverse(int i, int j) {
  const double diagonal = i == 0 || i == order - 1 ? 1 : 1 + rho * rho;
  return (i == j ? diagonal : std::abs(i - j) == 1 ? -rho : 0) / (1 - rho * rho);
}

// Returns the true relative error, or infinity if the report understated it tenfold.
template <class T>
double invert_in(const cltile::Context& context) {
  const cltile::Matrix<T> covariance(context, order, order), inverse(context, order, order);
  const cltile::Matrix<double> exact(context, order, order);
  std::vector<T> entries;
  std::vector<double> exact_entries;
  for (int i = 0; i < order; ++i) {
    for (int j = 0; j < order; ++j) {
      entries.push_back(static_cast<T>(std::pow(rho, std::abs(i - j))));
      exact_entries.push_back(exact_inverse(i, j));
    }
  }
  covariance.upload(entries);
  exact.upload(exact_entries);

  const cltile::Report report = cltile::invert(context, covariance, inverse);
  const double error = cltile::compare(context, inverse, exact).relative_error;
  std::cout << name_of(inverse.type()) << ": condition number " << 1 / report.rcond
            << ", estimated error " << report.error << ", true error " << error << '\n';
  return error <= 10 * report.error ? error : INFINITY;
}

}  // namespace

int main() try {
  const cltile::Context context(cltile::ContextOptions{.emulate_double = true});
  const double in_float = invert_in<float>(context);
  const double in_double = invert_in<double>(context);
  return in_float < 0.1 && in_double < 1e-8 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
