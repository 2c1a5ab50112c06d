#include "host/plan/sweep.hpp"

#include <algorithm>

#include "host/plan/gpu_pace.hpp"

namespace cltile::plan {
namespace {

// Shares of at most `rows` rows and about `elements` elements.
SweepPlan shares_of_size(const KernelSpec& kernel, const Shape& shape, Count rows, Count elements) {
  const Count cols = std::clamp<Count>(elements / rows, 1, shape.cols);
  const Count items = std::clamp<Count>(elements / (rows * shape.cols), 1, shape.batch);
  const Count shares =
      divide_up(shape.rows, rows) * divide_up(shape.cols, cols) * divide_up(shape.batch, items);
  return {{kernel, divide_up(shares, kernel.group_size())},
          {static_cast<int>(rows), static_cast<int>(cols), static_cast<int>(items)}};
}

// Enough work to pay for a work-group, and long runs of memory where each core still gets many.
SweepPlan cpu_sweep(const Target& target, const KernelSpec& kernel, const Shape& shape,
                    const SweepHints& hints) {
  const Count least = std::max<Count>(32 * kibibyte / hints.work_per_element, 1);
  const Count elements =
      std::clamp(shape.element_count() / (8 * target.compute_units()), least, 8 * least);
  const Count rows = even_piece(shape.rows, hints.max_rows, hints.width);
  return shares_of_size(kernel, shape, rows, round_up(elements, rows * hints.columns));
}

// A vector per work-item and column, so that neighbours' accesses coalesce.
SweepPlan gpu_sweep(const Target& target, const KernelSpec& kernel, const Shape& shape,
                    const SweepHints& hints) {
  const Count items_to_fill = target.compute_units() * 2048;
  const Count most_items = Count{1} << 28;  // kernels count work-items in 32 bits
  const Count vectors = divide_up(shape.rows, hints.width) * shape.cols * shape.batch;
  const Count wanted = std::clamp<Count>(vectors / items_to_fill / hints.work_per_element, 1, 8);
  const Count share = std::max(wanted, vectors / most_items) * hints.width;
  const bool is_dealt = hints.deals_rows && shape.cols == 1 && shape.batch == 1;
  auto [launch, sweep] = shares_of_size(kernel, shape, is_dealt ? share : hints.width, share);
  const auto elements = static_cast<double>(kernel.group_size() * sweep.rows * sweep.cols) *
                        static_cast<double>(sweep.items * hints.work_per_element);
  launch.groups_at_once =
      groups_per_launch(target, Type::float32, kernel.group_size(), elements * access_weight);
  return {launch, sweep};
}

}  // namespace

Count sweep_group_size(const Target& target) { return target.group_size(target.pick(1, 128)); }

Count sweep_width(const Target& target, Type type) {
  const Count on_gpu = target.emulates(type) ? 1 : 16 / static_cast<Count>(size_of(type));
  return target.pick(target.vector_width(type), on_gpu);
}

SweepPlan plan_sweep(const Target& target, const KernelSpec& kernel, const Shape& shape,
                     const SweepHints& hints) {
  return target.pick(cpu_sweep, gpu_sweep)(target, kernel, shape, hints);
}

}  // namespace cltile::plan
