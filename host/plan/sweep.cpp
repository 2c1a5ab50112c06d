#include "host/plan/sweep.hpp"

#include <algorithm>

#include "host/plan/gpu_pace.hpp"

namespace cltile::plan {
namespace {

// A share of at most `rows` rows and about `elements` elements.
Sweep share_of_size(const Shape& shape, Count rows, Count elements) {
  const Count cols = std::clamp<Count>(elements / rows, 1, shape.cols);
  const Count items = std::clamp<Count>(elements / (rows * shape.cols), 1, shape.batch);
  return {static_cast<std::int32_t>(rows), static_cast<std::int32_t>(cols),
          static_cast<std::int32_t>(items)};
}

// Enough work to pay for a work-group, and long runs of memory where each core still gets many.
Sweep cpu_sweep(const Target& target, const Shape& shape, const SweepHints& hints) {
  const Count least = std::max<Count>(32 * kibibyte / hints.work_per_element, 1);
  const Count elements =
      std::clamp(shape.element_count() / (8 * target.compute_units()), least, 8 * least);
  const Count rows = even_piece(shape.rows, hints.max_rows, hints.width);
  return share_of_size(shape, rows, round_up(elements, rows * hints.columns));
}

// A vector per work-item and column, so that neighbours' accesses coalesce.
Sweep gpu_sweep(const Target& target, const Shape& shape, const SweepHints& hints) {
  const Count items_to_fill = target.compute_units() * 2048;
  const Count most_items = Count{1} << 28;  // kernels count work-items in 32 bits
  const Count vectors = divide_up(shape.rows, hints.width) * shape.cols * shape.batch;
  const Count wanted = std::clamp<Count>(vectors / items_to_fill / hints.work_per_element, 1, 8);
  return share_of_size(shape, hints.width, std::max(wanted, vectors / most_items) * hints.width);
}

}  // namespace

Count sweep_group_size(const Target& target) {
  return target.is_cpu() ? 1 : target.group_size(128);
}

SweepPlan plan_sweep(const Target& target, const KernelSpec& kernel, const Shape& shape,
                     const SweepHints& hints) {
  const Sweep sweep =
      target.is_cpu() ? cpu_sweep(target, shape, hints) : gpu_sweep(target, shape, hints);
  const Count work_items = divide_up(shape.rows, sweep.rows) * divide_up(shape.cols, sweep.cols) *
                           divide_up(shape.batch, sweep.items);
  Launch launch{kernel, divide_up(work_items, kernel.group_size())};
  if (!target.is_cpu()) {
    // Reading and writing an element of the widest type, in float multiply-adds.
    constexpr double access_weight = 128;
    const auto elements = static_cast<double>(kernel.group_size() * sweep.rows * sweep.cols) *
                          static_cast<double>(sweep.items * hints.work_per_element);
    launch.groups_at_once =
        groups_per_launch(target, Type::float32, kernel.group_size(), elements * access_weight);
  }
  return {launch, sweep};
}

}  // namespace cltile::plan
