// Forms the covariance XᵀX of an image's bands from one buffer, inverts it and takes its singular
// values. The log shows what each call did, verify mode checks each result, and the context manages
// all scratch memory.
#include <cltile/cltile.hpp>
#include <cmath>
#include <iostream>
#include <numeric>
#include <random>
#include <vector>

int main() try {
  constexpr std::size_t pixels = 4096, bands = 12;
  std::mt19937 random;
  std::normal_distribution<float> noise;
  std::vector<float> samples(pixels * bands);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] = noise(random) + (i % bands == 0 ? 0 : 0.8F * samples[i - 1]);
  }

  const cltile::Context context(cltile::ContextOptions{.log = true, .verify = true});
  const cltile::Matrix<float> image(context, pixels, bands);
  const cltile::Matrix<float> covariance(context, bands, bands), inverse(context, bands, bands);
  image.upload(samples);

  cltile::gemm(context, 1.0 / pixels, image.transposed(), image, 0, covariance);
  const cltile::Report report = cltile::invert(context, covariance, inverse);
  std::cout << "rcond " << report.rcond << ", error " << report.error << '\n';
  cltile::print(context, std::cout, inverse.block(0, 0, 5, 5), {.digits = 3});

  const cltile::Matrix<float> product(context, bands, bands), identity(context, bands, bands);
  cltile::gemm(context, 1, inverse, covariance, 0, product);
  cltile::set_identity(context, identity);
  const cltile::Comparison comparison = cltile::compare(context, product, identity, 1e-4);
  std::cout << "Inverse times covariance, against the identity: " << comparison.summary;

  // A covariance's singular values add up to its trace, the mean of the pixels' squared lengths.
  const std::vector<double> values = cltile::singular_values(context, covariance);
  std::cout << "Singular values from " << values.front() << " down to " << values.back() << '\n';
  const double trace =
      std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0) / pixels;
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  return comparison.equal() && std::abs(sum - trace) < 1e-4 * trace ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
