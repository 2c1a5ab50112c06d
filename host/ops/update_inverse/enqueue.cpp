#include "host/ops/update_inverse/enqueue.hpp"

#include "host/fallback/route.hpp"
#include "host/ops/update_inverse/plan.hpp"

namespace cltile::ops {
namespace {

struct InverseUpdateStep : fallback::InverseUpdate {
  static constexpr auto last_resort = fallback::LastResort::local_family;
  cl_mem reports = nullptr;
  int first_report = -1;

  plan::InverseUpdatePlan plan(const plan::Target& target) const {
    return plan::plan_inverse_update(target, type(), inverse.shape.rows, inverse.shape.batch);
  }
  void launch(runtime::Call& call, const plan::InverseUpdatePlan& plan) const {
    using Stage = abi::UpdateStage;
    const auto slots = call.scratch_matrix(type(), plan.slots);
    const int digits = call.target().emulates(type()) ? 44 : format_of(type()).digits;
    const auto run = [&](Stage first, Stage last) {
      call.launch(abi::update_inverse, plan.launch, x, y, inverse, {type(), factors.x},
                  {type(), factors.y}, {type(), factors.shrink}, slots.operand(), reports, plan.cut,
                  {first, last, std::ldexp(1.0F, -digits), first_report});
    };
    if (plan.tiles == 1) return run(Stage::update_project, Stage::update_judge);
    for (const Stage stage : {Stage::update_project, Stage::update_apply, Stage::update_judge}) {
      run(stage, stage);
    }
  }
};

}  // namespace

void enqueue_inverse_update(runtime::Call& call, fallback::InverseUpdate update, cl_mem reports) {
  auto& [factors, x, y, inverse] = update;
  if (inverse.empty()) return;
  if (inverse.shape.runs_along_rows()) {  // Xᵀ is the inverse of Aᵀ, which gains y·xᵀ
    inverse = inverse.transposed();
    std::swap(x, y);
  }
  const plan::Count batch = inverse.shape.batch;
  const plan::Count most = batch == 1 ? 1
                                      : plan::inverse_updates_at_once(call.target(), inverse.type,
                                                                      inverse.shape.rows, batch);
  for (plan::Count first = 0; first < batch; first += most) {
    const plan::Count count = std::min(most, batch - first);
    fallback::run(call, InverseUpdateStep{{factors, x.items(first, count), y.items(first, count),
                                           inverse.items(first, count)},
                                          reports,
                                          reports == nullptr ? -1 : static_cast<int>(first)});
  }
}

}  // namespace cltile::ops
