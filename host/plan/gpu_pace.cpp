#include "host/plan/gpu_pace.hpp"

#include <algorithm>

#include "host/plan/tuning.hpp"

namespace cltile::plan {
namespace {

// Intel counts each vector engine as a compute unit, and the others a core with many of them.
bool counts_engines(const Target& target) {
  return target.facts->vendor == Vendor::intel && target.facts->kind == DeviceKind::gpu;
}

// Float multiply-adds per clock, on the maker's slower models.
double lanes_per_unit(const Target& target) {
  if (counts_engines(target)) return 8;
  const Vendor vendor = target.facts->vendor;
  return vendor == Vendor::nvidia || vendor == Vendor::amd ? 64 : 16;
}

// No query gives the rate of double, so assume that of the cards that drive displays.
double slowdown(const Target& target, Type type) {
  const double real = target.emulates(type)                         ? 48
                      : target.hardware_type(type) == Type::float64 ? 32
                                                                    : 1;
  return is_complex(type) ? 4 * real : real;
}

}  // namespace

Count busy_work_items(const Target& target) {
  return target.compute_units() * (counts_engines(target) ? 48 : 256);
}

double launch_budget(const Target& target, Type type) {
  const double hertz = std::clamp(target.facts->clock_mhz, 300U, 3000U) * 1e6;
  const double peak = static_cast<double>(target.compute_units()) * lanes_per_unit(target) * hertz;
  return peak / slowdown(target, type) * tuning_of(target).launch_seconds;
}

Count groups_per_launch(const Target& target, Type type, Count group_size, double group_work) {
  const auto groups = static_cast<Count>(std::max(launch_budget(target, type) / group_work, 1.0));
  // Whole waves, so that no launch ends with a mostly idle device.
  const Count wave = divide_up(busy_work_items(target), group_size);
  return groups < wave ? groups : groups / wave * wave;
}

}  // namespace cltile::plan
