#include "host/ops/update_inverse/plan.hpp"

#include <algorithm>

#include "host/plan/gpu_pace.hpp"
#include "host/plan/sweep.hpp"

namespace cltile::plan {
namespace {

abi::UpdateCut update_cut(Count rows, Count cols, Count team, Count rounds) {
  return {static_cast<int>(rows), static_cast<int>(cols), static_cast<int>(team),
          static_cast<int>(rounds)};
}

// Two more launches pay only for a matrix that one core's cache cannot hold.
abi::UpdateCut cpu_update_cut(const Target& target, Type type, Count n, Count batch) {
  const Count cores = target.compute_units();
  const Count rows = round_up(n, target.vector_width(type));
  const Count bytes = n * n * target.element_bytes(type);
  if (batch < cores && bytes > mebibyte) {
    const Count bands = std::min(divide_up(cores, batch), divide_up(bytes, mebibyte / 4));
    return update_cut(rows, round_up(divide_up(n, bands), 16), 1, 1);
  }
  const Count rounds = std::max(batch / (8 * cores), 8 * kibibyte / (n * n + 64));
  return update_cut(rows, rows, 1, std::clamp<Count>(rounds, 1, batch));
}

// Every team reads a sum of each tile, so a large matrix has no more than 32×32 of them.
abi::UpdateCut gpu_update_cut(const Target& target, Type /*type*/, Count n, Count /*batch*/) {
  const Count group = sweep_group_size(target);
  const Count side = n <= 256 ? n : round_up(divide_up(n, 32), 128);
  const Count team = std::min(std::max<Count>(floor_power_of_two(2 * side - 1), 4), group);
  const Count turns = 4 * (side + 64) * divide_up(side, team) + 2048 / team;
  target.require_loops("update_inverse", n,
                       static_cast<double>(turns) / static_cast<double>(n + 1));
  return update_cut(side, side, team, 1);
}

KernelSpec sherman_morrison_kernel(const Target& target, Type type) {
  return {"update_inverse/sherman_morrison.cl",
          "update_inverse",
          target,
          type,
          target.vector_width(type),
          sweep_group_size(target)};
}

}  // namespace

InverseUpdatePlan plan_inverse_update(const Target& target, Type type, Count n, Count batch) {
  const abi::UpdateCut cut = target.pick(cpu_update_cut, gpu_update_cut)(target, type, n, batch);
  const KernelSpec kernel = sherman_morrison_kernel(target, type);
  const Count tiles = divide_up(n, cut.tile_rows) * divide_up(n, cut.tile_cols);
  const Count teams = tiles * divide_up(batch, cut.rounds);
  const Count teams_in_group = kernel.group_size() / cut.team;
  Launch launch{kernel, divide_up(teams, teams_in_group)};
  Count length = abi::slot_length(cut);
  if (target.is_cpu()) {
    length = round_up(length, 32) + 32;  // so that no two cores share a cache line
  } else {
    const auto elements = static_cast<double>(teams_in_group * cut.tile_rows * cut.tile_cols);
    launch.groups_at_once =
        groups_per_launch(target, Type::float32, kernel.group_size(), 2 * access_weight * elements);
  }
  return {launch, cut, tiles, Shape::column_major(length, teams)};
}

Count inverse_updates_at_once(const Target& target, Type type, Count n, Count batch) {
  const Shape slots = plan_inverse_update(target, type, n, 1).slots;
  const Count bytes = slots.element_count() * static_cast<Count>(size_of(type));
  return std::clamp<Count>(32 * mebibyte / bytes, 1, batch);
}

std::vector<KernelSpec> inverse_update_kernels(const Target& target, Type type) {
  if (is_storage_only(type)) return {};
  return {sherman_morrison_kernel(target, type)};
}

}  // namespace cltile::plan
