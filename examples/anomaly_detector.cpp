// Finds anomalies in a hyperspectral image with the RX detector. A pixel x scores
// (x − μ)ᵀ·C⁻¹·(x − μ), where μ and C are the image's mean and covariance. More scan lines then
// stream in, and C⁻¹ follows them without being inverted again.
#include <cltile/cltile.hpp>
#include <cmath>
#include <iostream>
#include <numeric>
#include <random>
#include <vector>

#include "timed.hpp"

namespace {

constexpr std::size_t bands = 188, pixels = 50'000, line_length = 250, streamed = 8 * line_length;
constexpr double forgetting = 0.9998;

/// Pixels are rows. Every call leaves its result on the device.
struct Detector {
  void learn(const cltile::View& image) const {
    cltile::fill(context, 1, ones);
    cltile::gemm(context, 1.0 / pixels, ones, image, 0, mean);
    const cltile::View deviations = centre(image);
    cltile::gemm(context, 1.0 / pixels, deviations.transposed(), deviations, 0, covariance);
    cltile::invert(context, covariance, inverse, {.positive_definite = true});
  }

  /// Subtracts the mean from every row. The result lasts until the next call.
  cltile::View centre(const cltile::View& rows) const {
    const cltile::View deviations = centred.block(0, 0, rows.rows(), bands);
    cltile::add(context, 1, rows, -1, mean, deviations);
    return deviations;
  }

  void score(const cltile::View& deviations, const cltile::View& scores) const {
    const cltile::View product = weighted.block(0, 0, deviations.rows(), bands);
    cltile::gemm(context, 1, deviations, inverse, 0, product);
    cltile::row_dots(context, product, deviations, scores);
  }

  /// Scores a line against the past. Each of its pixels then turns C into β·C + (1 − β)·x·xᵀ.
  void stream(const cltile::View& line, const cltile::View& scores) const {
    const cltile::View deviations = centre(line);
    score(deviations, scores);
    for (std::size_t i = 0; i < deviations.rows(); ++i) {
      const cltile::View x = deviations.row(i);
      cltile::update_inverse(context, 1 - forgetting, x, x, forgetting, inverse);
    }
  }

  cltile::Context context{};
  cltile::Matrix<float> ones{context, 1, pixels}, mean{context, 1, bands};
  cltile::Matrix<float> covariance{context, bands, bands}, inverse{context, bands, bands};
  cltile::Matrix<float> centred{context, pixels, bands}, weighted{context, pixels, bands};
};

bool is_planted(std::size_t pixel) { return pixel % 997 == 500; }

/// Each band resembles the one before it, except for a spike in the planted pixels.
std::vector<float> make_pixels(std::size_t count, std::mt19937& random) {
  std::normal_distribution<float> noise;
  std::vector<float> values;
  for (std::size_t pixel = 0; pixel < count; ++pixel) {
    float background = 0;
    for (std::size_t band = 0; band < bands; ++band) {
      background = 0.9F * background + noise(random);
      const bool has_spike = is_planted(pixel) && band == pixel % bands;
      values.push_back(background + (has_spike ? 125.0F : 100.0F));
    }
  }
  return values;
}

/// The background's scores follow χ², with a mean of 188 and a standard deviation of 19.
bool finds_planted(const std::vector<float>& scores) {
  std::size_t found = 0, mistakes = 0;
  for (std::size_t pixel = 0; pixel < scores.size(); ++pixel) {
    const bool is_anomaly = !(scores[pixel] < 350);
    if (is_anomaly) ++found;
    if (is_anomaly != is_planted(pixel)) ++mistakes;
  }
  std::cout << found << " anomalies in " << scores.size() << " pixels, " << mistakes
            << " mistakes\n";
  return mistakes == 0;
}

/// The scores of the pixels that C came from have a mean of trace(C⁻¹·C).
bool has_exact_mean(const std::vector<float>& scores) {
  const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / pixels;
  std::cout << "The mean score is " << mean << ", and should be " << bands << '\n';
  return std::abs(mean - bands) < 0.05;
}

/// Brings C itself up to date, and compares its inverse with the one that followed the stream.
bool matches_fresh_inverse(const Detector& detector, const cltile::View& stream) {
  const cltile::View deviations = detector.centre(stream), c = detector.covariance;
  for (std::size_t i = 0; i < streamed; ++i) {
    const cltile::View x = deviations.row(i);
    cltile::gemm(detector.context, 1 - forgetting, x, x.transposed(), forgetting, c);
  }
  cltile::invert(detector.context, c, c, {.positive_definite = true});
  const cltile::Comparison comparison =
      cltile::compare(detector.context, detector.inverse, c, 1e-3);
  std::cout << "The updated inverse, against a fresh one: " << comparison.summary;
  return comparison.equal();
}

}  // namespace

int main() try {
  const Detector detector;
  const cltile::Context& context = detector.context;
  std::mt19937 random;
  const cltile::Matrix<float> image(context, pixels, bands), stream(context, streamed, bands);
  image.upload(make_pixels(pixels, random));
  stream.upload(make_pixels(streamed, random));

  const cltile::Vector<float> scores(context, pixels);
  timed(context, "detector, image", [&] {
    detector.learn(image);
    detector.score(detector.centred, scores);
  });

  const cltile::Matrix<float> first_inverse(context, bands, bands);
  cltile::copy(context, detector.inverse, first_inverse);
  const cltile::Vector<float> stream_scores(context, streamed);
  timed(context, "detector, stream", [&] {
    cltile::copy(context, first_inverse, detector.inverse);
    for (std::size_t first = 0; first < streamed; first += line_length) {
      detector.stream(stream.block(first, 0, line_length, bands),
                      stream_scores.segment(first, line_length));
    }
  });

  const bool is_right = finds_planted(scores.download()) && has_exact_mean(scores.download()) &&
                        finds_planted(stream_scores.download()) &&
                        matches_fresh_inverse(detector, stream);
  return is_right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
