#include "host/plan/gpu_pace.hpp"

#include <algorithm>

#include "host/plan/tuning.hpp"

namespace cltile::plan {
namespace {

// What a driver counts as one compute unit, on the maker's slower models.
struct ComputeUnit {
  double lanes;      // float multiply-adds per clock
  Count busy_items;  // the work-items that keep them busy
};

bool is_intel_on_mesa(const DeviceFacts& facts) {
  return facts.vendor == Vendor::intel && facts.platform == "rusticl";
}

ComputeUnit compute_unit_of(const DeviceFacts& facts) {
  const bool is_intel_cpu = facts.vendor == Vendor::intel && facts.kind != DeviceKind::gpu;
  switch (is_intel_cpu ? Vendor::other : facts.vendor) {
    // Intel's driver counts vector engines, and Mesa counts subslices of eight or more.
    case Vendor::intel: return is_intel_on_mesa(facts) ? ComputeUnit{64, 384} : ComputeUnit{8, 48};
    case Vendor::nvidia:
    case Vendor::amd: return {64, 256};
    case Vendor::apple:
    case Vendor::qualcomm: return {96, 1024};
    default: return {16, 256};
  }
}

// Adreno reports 1 MHz, and Mesa reports 400 MHz for every Intel GPU.
double hertz_of(const DeviceFacts& facts) {
  const bool is_made_up = facts.clock_mhz < 100 || is_intel_on_mesa(facts);
  return 1e6 * (is_made_up ? 700 : std::clamp(facts.clock_mhz, 300U, 3000U));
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
  return target.compute_units() * compute_unit_of(*target.facts).busy_items;
}

double launch_budget(const Target& target, Type type) {
  const double peak = static_cast<double>(target.compute_units()) *
                      compute_unit_of(*target.facts).lanes * hertz_of(*target.facts);
  return peak / slowdown(target, type) * tuning_of(target).launch_seconds;
}

Count groups_per_launch(const Target& target, Type type, Count group_size, double group_work) {
  const auto groups = static_cast<Count>(std::max(launch_budget(target, type) / group_work, 1.0));
  // Whole waves, so that no launch ends with a mostly idle device.
  const Count wave = divide_up(busy_work_items(target), group_size);
  return groups < wave ? groups : groups / wave * wave;
}

}  // namespace cltile::plan
