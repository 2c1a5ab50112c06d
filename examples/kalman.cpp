// Runs a batch of Kalman filters with no wait inside a step. Each tracks a position and a speed
// from two position sensors. The reports stay on the device, and are read once at the end.
#include <cltile/cltile.hpp>
#include <cmath>
#include <iostream>
#include <random>
#include <vector>

namespace {

constexpr std::size_t filters = 256, states = 2, sensors = 2;

struct Filters {
  cltile::Matrix<float> matrix(std::size_t rows, std::size_t cols,
                               std::size_t batch = filters) const {
    return {context, rows, cols, cltile::row_major, batch};
  }

  void predict() const {
    cltile::gemm(context, 1, motion, state, 0, predicted);
    cltile::gemm(context, 1, motion, covariance, 0, product);
    cltile::gemm(context, 1, product, motion.transposed(), 0, covariance);
    cltile::rank1_update(context, 1e-6, push, push, covariance);
  }

  /// Turns `readings` into the innovations.
  void correct(const cltile::View& readings) const {
    cltile::gemm(context, -1, sensing, predicted, 1, readings);
    cltile::gemm(context, 1, covariance, sensing.transposed(), 0, cross);
    cltile::copy(context, noise, spread);
    cltile::gemm(context, 1, sensing, cross, 1, spread);
    cltile::enqueue_invert(context, spread, spread, {.device_reports = reports.buffer()});
    cltile::gemm(context, 1, cross, spread, 0, gain);
    cltile::copy(context, predicted, state);
    cltile::gemm(context, 1, gain, readings, 1, state);
    cltile::gemm(context, -1, gain, cross.transposed(), 1, covariance);
  }

  cltile::Context context{};
  // A batch of one is shared by every filter.
  cltile::Matrix<float> motion = matrix(states, states, 1), push = matrix(states, 1, 1);
  cltile::Matrix<float> sensing = matrix(sensors, states, 1), noise = matrix(sensors, sensors, 1);
  cltile::Matrix<float> state = matrix(states, 1), predicted = matrix(states, 1);
  cltile::Matrix<float> covariance = matrix(states, states), product = matrix(states, states);
  cltile::Matrix<float> cross = matrix(states, sensors), gain = matrix(states, sensors);
  cltile::Matrix<float> spread = matrix(sensors, sensors);
  cltile::Matrix<float> reports = matrix(1, sizeof(cltile::DeviceReport) / sizeof(float));
};

float true_speed(std::size_t filter) { return static_cast<float>(filter) / filters; }

}  // namespace

int main() try {
  constexpr std::size_t steps = 50;
  const Filters all;
  all.motion.upload({1, 1, 0, 1});
  all.push.upload({0.5F, 1});
  all.sensing.upload({1, 0, 1, 0});
  all.noise.upload({0.01F, 0, 0, 0.01F});
  cltile::fill(all.context, 0, all.state);
  cltile::set_identity(all.context, all.covariance);

  std::mt19937 random;
  std::normal_distribution<float> error(0, 0.1F);
  std::vector<float> readings;
  for (std::size_t i = 0; i < filters * sensors * steps; ++i) {
    readings.push_back(true_speed(i / steps / sensors) * static_cast<float>(i % steps) +
                       error(random));
  }
  const cltile::Matrix<float> record = all.matrix(sensors, steps);
  record.upload(readings);

  for (std::size_t step = 0; step < steps; ++step) {
    all.predict();
    all.correct(record.column(step));
  }

  std::vector<cltile::DeviceReport> reports(filters);
  cltile::download_bytes(all.context, all.reports, std::as_writable_bytes(std::span(reports)));
  const std::vector<float> state = all.state.download();
  std::size_t on_track = 0;
  for (std::size_t i = 0; i < filters; ++i) {
    if (reports[i].info == 0 && std::abs(state[i * states + 1] - true_speed(i)) < 0.02F) ++on_track;
  }
  std::cout << on_track << " of " << filters << " filters found their speed\n";
  return on_track == filters ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
