#include "host/fallback/route.hpp"
#include "host/ops/rank1/on_clblast.hpp"
#include "host/ops/steps.hpp"

namespace cltile::ops {
namespace {

struct UpdateStep : fallback::Update {
  static constexpr auto last_resort = fallback::LastResort::clblast;

  auto plan(const plan::Target& target) const { return plan::plan_rank1(target, a.type, a.shape); }
  void launch(Call& call, const plan::SweepPlan& plan) const {
    call.launch(abi::rank1, plan.launch, x, y, a, {a.type, alpha},
                {.region = region, .real_diagonal = real_diagonal}, plan.sweep);
  }
  void run_on_clblast(Call& call) const { rank1_on_clblast(call, *this); }
};

}  // namespace

void enqueue_rank1(Call& call, Scalar alpha, Operand x, Operand y, Operand a, Coverage part) {
  if (a.empty() || alpha == 0) return;
  if (a.shape.runs_along_rows()) {  // Aᵀ += alpha·y·xᵀ
    std::swap(x, y);
    a = a.transposed();
    part.region = plan::transposed(part.region);
  }
  // The kernels multiply y by alpha first, so x takes half of a tiny alpha's exponent.
  int times = plan::doublings_to_normal(alpha, a.type);
  if (times > 0)
    times = std::max(times, -std::ilogb(std::max(std::abs(alpha.re), std::abs(alpha.im))) / 2);
  const bool gathers = times > 0 || plan::gathers_x_first(x.shape, a.shape);
  const auto gathered = call.scratch_matrix(x.type, x.shape.rows, 1, gathers ? x.shape.batch : 0);
  if (gathers) enqueue_copy(call, std::exchange(x, gathered.operand()), gathered.operand());
  if (times > 0) {
    enqueue_halving(call, x, times);
    alpha = plan::doubled(alpha, times);
  }
  fallback::run(call, UpdateStep{{alpha, x, y, a, part.region, part.real_diagonal != 0}});
}

}  // namespace cltile::ops
