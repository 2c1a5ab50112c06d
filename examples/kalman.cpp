// Runs 20,000 Kalman filters as one batch, with their log-likelihoods and with no wait. Each tracks
// a point in a plane, whose state is (x, y, ẋ, ẏ), from noisy readings of x and y. A few then run
// for much longer, to show that their covariances do not drift in float.
#include <array>
#include <cltile/cltile.hpp>
#include <cmath>
#include <iostream>
#include <numbers>
#include <random>
#include <vector>

#include "timed.hpp"

namespace {

constexpr std::size_t states = 4, sensors = 2;
constexpr float speed_noise = 1e-4F;  // the variance that each step adds to a speed
constexpr float correlation = 0.5F;   // between the errors of the two sensors
const double log_two_pi = std::log(2 * std::numbers::pi);

float sensor_variance(std::size_t filter) { return 0.01F * static_cast<float>(1 + filter % 50); }

/// The matrices have their usual letters. A batch of one is shared by every filter.
struct Filters {
  cltile::Matrix<float> each(std::size_t rows, std::size_t cols) const {
    return {context, rows, cols, cltile::row_major, count};
  }

  void set_model() const {
    cltile::set_identity(context, f);
    cltile::set_identity(context, f.block(0, 2, 2, 2));
    cltile::fill(context, 0, q);
    cltile::fill(context, speed_noise, q.diagonal().segment(2, 2));
    cltile::set_identity(context, h);
    std::vector<float> noise;
    for (std::size_t filter = 0; filter < count; ++filter) {
      const float variance = sensor_variance(filter), shared = correlation * variance;
      noise.insert(noise.end(), {variance, shared, shared, variance});
    }
    r.upload(noise);
  }

  /// `record` has a matrix for each filter, with a column for each step.
  void run(const cltile::View& record) const {
    const auto steps = static_cast<double>(record.cols());
    cltile::fill(context, 0, x);
    cltile::set_identity(context, p);
    cltile::fill(context, -0.5 * sensors * log_two_pi * steps, log_likelihood);
    for (std::size_t step = 0; step < record.cols(); ++step) {
      predict();
      innovate(record.column(step));
      add_log_likelihood();
      correct();
    }
  }

  /// x = F·x and P = F·P·Fᵀ + Q
  void predict() const {
    cltile::copy(context, x, previous);
    cltile::gemm(context, 1, f, previous, 0, x);
    cltile::gemm(context, 1, f, p, 0, product);
    cltile::copy(context, q, p);
    cltile::gemm(context, 1, product, f.transposed(), 1, p);
  }

  /// y = z − H·x, and its covariance S = H·P·Hᵀ + R. A failed inverse leaves NaN in that filter.
  void innovate(const cltile::View& z) const {
    cltile::copy(context, z, y);
    cltile::gemm(context, -1, h, x, 1, y);
    cltile::gemm(context, 1, p, h.transposed(), 0, cross);
    cltile::copy(context, r, s);
    cltile::gemm(context, 1, h, cross, 1, s);
    cltile::enqueue_invert(context, s, s_inverse,
                           {.positive_definite = true, .log_abs_det = log_det});
  }

  /// Adds −(yᵀ·S⁻¹·y + log det S) / 2. The constant term is there from the start.
  void add_log_likelihood() const {
    cltile::gemm(context, 1, s_inverse, y, 0, weighted);
    const cltile::View one_each = log_likelihood.segment(0, 1).batched(count);
    cltile::gemm(context, -0.5, y.transposed(), weighted, 1, one_each);
    cltile::add(context, 1, log_likelihood, -0.5, log_det, log_likelihood);
  }

  /// K = P·Hᵀ·S⁻¹ and x += K·y. P takes Joseph's form, (I − K·H)·P·(I − K·H)ᵀ + K·R·Kᵀ, which damps
  /// its rounding errors. The shorter P − K·(P·Hᵀ)ᵀ lets the unsymmetric ones grow at every step.
  void correct() const {
    cltile::gemm(context, 1, cross, s_inverse, 0, k);
    cltile::gemm(context, 1, k, y, 1, x);
    cltile::set_identity(context, kept);
    cltile::gemm(context, -1, k, h, 1, kept);
    cltile::gemm(context, 1, kept, p, 0, product);
    cltile::gemm(context, 1, product, kept.transposed(), 0, p);
    cltile::gemm(context, 1, k, r, 0, cross);
    cltile::gemm(context, 1, cross, k.transposed(), 1, p);
  }

  cltile::Context context;
  std::size_t count;
  cltile::Matrix<float> f{context, states, states}, q{context, states, states};
  cltile::Matrix<float> h{context, sensors, states}, r = each(sensors, sensors);
  cltile::Matrix<float> x = each(states, 1), p = each(states, states), k = each(states, sensors);
  cltile::Matrix<float> y = each(sensors, 1), weighted = each(sensors, 1);
  cltile::Matrix<float> s = each(sensors, sensors), s_inverse = each(sensors, sensors);
  cltile::Matrix<float> previous = each(states, 1), cross = each(states, sensors);
  cltile::Matrix<float> product = each(states, states), kept = each(states, states);
  cltile::Vector<float> log_det{context, count}, log_likelihood{context, count};
};

/// The reference, in double on the host. Along the plane's two diagonals the sensors' errors are
/// independent, so each filter splits into two of these.
struct LineFilter {
  void step(double reading) {
    position += speed;
    p = {p[0] + 2 * p[1] + p[2], p[1] + p[2], p[2] + speed_noise};
    const double y = reading - position, s = p[0] + variance;
    log_likelihood -= (y * y / s + std::log(s) + log_two_pi) / 2;
    position += p[0] / s * y;
    speed += p[1] / s * y;
    p = {p[0] * variance / s, p[1] * variance / s, p[2] - p[1] * p[1] / s};
  }

  double variance;
  double position = 0, speed = 0, log_likelihood = 0;
  std::array<double, 3> p{1, 0, 1};  // the position's variance, the covariance, the speed's
};

/// The readings of points at steady speeds, by step, then filter, then sensor.
std::vector<float> make_readings(std::size_t count, std::size_t steps) {
  std::mt19937 random;
  std::normal_distribution<float> error(0, 0.1F);
  std::vector<float> readings;
  for (std::size_t step = 0; step < steps; ++step) {
    for (std::size_t i = 0; i < count * sensors; ++i) {
      readings.push_back(0.01F * static_cast<float>(i % 7 * step) + error(random));
    }
  }
  return readings;
}

bool matches_reference(const Filters& filters, const std::vector<float>& readings) {
  const std::vector<float> p = filters.p.download(), sums = filters.log_likelihood.download();
  const std::size_t per_step = filters.count * sensors, steps = readings.size() / per_step;
  std::size_t right = 0;
  for (std::size_t filter = 0; filter < filters.count; ++filter) {
    LineFilter rising{sensor_variance(filter) * (1.0 + correlation)};
    LineFilter falling{sensor_variance(filter) * (1.0 - correlation)};
    for (std::size_t i = filter * sensors; i < readings.size(); i += per_step) {
      rising.step((readings[i] + readings[i + 1]) / std::numbers::sqrt2);
      falling.step((readings[i] - readings[i + 1]) / std::numbers::sqrt2);
    }
    const double log_likelihood = rising.log_likelihood + falling.log_likelihood;
    bool is_right = std::abs(sums[filter] - log_likelihood) < 1e-3 * static_cast<double>(steps);
    for (std::size_t i = 0; i < states * states; ++i) {
      const std::size_t row = i / states, col = i % states, part = row / 2 + col / 2;
      const double sign = row % 2 == col % 2 ? 1 : -1;
      const double expected = (rising.p[part] + sign * falling.p[part]) / 2;
      is_right &= std::abs(p[filter * states * states + i] - expected) < 1e-4 * rising.p[part];
    }
    if (is_right) ++right;
  }
  std::cout << "After " << steps << " steps, " << right << " of " << filters.count
            << " filters have the covariance and log-likelihood of a filter in double\n";
  return right == filters.count;
}

/// Hands `run` the filters and their record, and checks what it leaves in them.
template <class Run>
bool track(const cltile::Context& context, std::size_t count, std::size_t steps, const Run& run) {
  const Filters filters{context, count};
  filters.set_model();
  const std::vector<float> readings = make_readings(count, steps);
  // Each step's readings lie together in one column, and each filter sees its own two rows.
  const cltile::Matrix<float> record(context, count * sensors, steps, cltile::col_major);
  record.upload(readings);
  run(filters, record.block(0, 0, sensors, steps).batched(count, sensors));
  return matches_reference(filters, readings);
}

}  // namespace

int main() try {
  const cltile::Context context;
  const auto run = [](const Filters& filters, const cltile::View& record) { filters.run(record); };
  const auto run_timed = [&](const Filters& filters, const cltile::View& record) {
    timed(context, "Kalman filters", [&] { filters.run(record); });
  };
  return track(context, 20'000, 25, run_timed) && track(context, 50, 2000, run) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
