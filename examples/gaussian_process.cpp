// Gaussian-process regression of a field that is measured again and again at the same sites. Their
// covariance K + σ²·I is factored once, in O(n³). Each later survey is then one right-hand side,
// which takes O(n²) and no wait. The host evaluates the covariance function, and the device does
// the rest. Such covariances are ill-conditioned, so this is in double.
#include <cltile/cltile.hpp>
#include <cmath>
#include <iostream>
#include <optional>
#include <random>
#include <vector>

#include "timed.hpp"

namespace {

constexpr std::size_t sites = 2000, queries = 200, surveys = 20;
constexpr double length_scale = 0.2, noise = 0.1;

/// Takes K(sites, sites) and K(queries, sites), which is called K* below.
class Regression {
 public:
  Regression(const cltile::Context& context, const cltile::View& prior, const cltile::View& cross)
      : context_(context), cross_(cross), factors_(factor_with_noise(context, prior)) {}

  /// The variances at the queries are the diagonal of 1 − K*·(K + σ²·I)⁻¹·K*ᵀ, for every survey.
  void variances(const cltile::View& result) const {
    const cltile::Matrix<double> solved(context_, queries, sites);
    const cltile::Vector<double> explained(context_, queries);
    cltile::solve(context_, factors_, cross_.transposed(), solved.transposed());
    cltile::row_dots(context_, cross_, solved, explained);
    cltile::fill(context_, 1, result);
    cltile::add(context_, 1, result, -1, explained, result);
  }

  /// The means at the queries are K*·(K + σ²·I)⁻¹·y. A failure shows as NaN.
  void predict(const cltile::View& y, const cltile::View& means) const {
    cltile::enqueue_solve(context_, factors_, y, weights_);
    cltile::gemm(context_, 1, cross_, weights_, 0, means);
  }

 private:
  static cltile::Factors factor_with_noise(const cltile::Context& context,
                                           const cltile::View& prior) {
    const cltile::Matrix<double> covariance(context, sites, sites), variance(context, 1, 1);
    cltile::copy(context, prior, covariance);
    cltile::fill(context, noise * noise, variance);
    cltile::add(context, 1, covariance.diagonal(), 1, variance, covariance.diagonal());
    return cltile::factor(context, covariance, {.positive_definite = true});
  }

  cltile::Context context_;
  cltile::View cross_;
  cltile::Factors factors_;
  cltile::Vector<double> weights_{context_, sites};
};

struct Point {
  double x, y;
};

/// Random points in the unit square, at least `margin` from its edges.
std::vector<Point> scatter(std::size_t count, double margin, std::mt19937& random) {
  std::uniform_real_distribution<double> coordinate(margin, 1 - margin);
  std::vector<Point> points(count);
  for (Point& point : points) point = {coordinate(random), coordinate(random)};
  return points;
}

/// The squared-exponential covariance of every pair.
std::vector<double> covariances(const std::vector<Point>& rows, const std::vector<Point>& cols) {
  std::vector<double> values;
  for (const Point& a : rows) {
    for (const Point& b : cols) {
      const double distance = std::hypot(a.x - b.x, a.y - b.y) / length_scale;
      values.push_back(std::exp(-distance * distance / 2));
    }
  }
  return values;
}

/// A wave that moves on between surveys.
double field(Point at, std::size_t survey) {
  return std::sin(6 * at.x + static_cast<double>(survey)) * std::cos(4 * at.y);
}

std::vector<double> measure(const std::vector<Point>& points, std::mt19937& random) {
  std::normal_distribution<double> error(0, noise);
  std::vector<double> values;
  for (std::size_t survey = 0; survey < surveys; ++survey) {
    for (const Point& point : points) values.push_back(field(point, survey) + error(random));
  }
  return values;
}

/// The predictions must be far better than one measurement, and as good as their variances claim.
bool recovers_field(const std::vector<Point>& points, const std::vector<double>& means,
                    const std::vector<double>& variances) {
  double squares = 0, claimed = 0;
  for (std::size_t i = 0; i < means.size(); ++i) {
    squares += std::pow(means[i] - field(points[i % queries], i / queries), 2);
    claimed += variances[i % queries];
  }
  const double error = std::sqrt(squares / (surveys * queries));
  const double expected = std::sqrt(claimed / (surveys * queries));
  std::cout << "Measurements with errors of " << noise << " give predictions with errors of "
            << error << ", where the model expects " << expected << '\n';
  return error < noise / 5 && std::abs(error / expected - 1) < 0.25;
}

}  // namespace

int main() try {
  std::mt19937 random;
  const std::vector<Point> site_points = scatter(sites, 0, random);
  const std::vector<Point> query_points = scatter(queries, 0.1, random);

  const cltile::Context context;
  const cltile::Matrix<double> prior(context, sites, sites), cross(context, queries, sites);
  const cltile::Matrix<double> measured(context, surveys, sites), means(context, surveys, queries);
  const cltile::Vector<double> variances(context, queries);
  prior.upload(covariances(site_points, site_points));
  cross.upload(covariances(query_points, site_points));
  measured.upload(measure(site_points, random));

  std::optional<Regression> regression;
  timed(context, "regression, factor", [&] { regression.emplace(context, prior, cross); });
  timed(context, "regression, variances", [&] { regression->variances(variances); });
  timed(context, "regression, surveys", [&] {
    for (std::size_t survey = 0; survey < surveys; ++survey) {
      regression->predict(measured.row(survey), means.row(survey));
    }
  });
  return recovers_field(query_points, means.download(), variances.download()) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
