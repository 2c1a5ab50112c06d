#include "host/ops/elimination/enqueue.hpp"

#include "host/fallback/route.hpp"
#include "host/ops/elimination/launch.hpp"
#include "host/ops/elimination/self_test.hpp"

namespace cltile::ops {
namespace {

using plan::Goal;

// CLBlast has no elimination, so the last resort is our blocked one over its gemm.
template <Goal goal, GemmBy gemm_by = GemmBy::first_that_works>
struct EliminationStep
    : std::conditional_t<goal == Goal::goal_inverse, fallback::Inversion, fallback::Solution> {
  static constexpr auto last_resort = gemm_by == GemmBy::clblast
                                          ? fallback::LastResort::local_family
                                          : fallback::LastResort::clblast;
  /// Both are null in a self-test.
  const Outputs* outputs = nullptr;
  const StoredFactors* factors = nullptr;

  LinearSystem system() const {
    if constexpr (goal == Goal::goal_inverse) {
      return {this->a, {}, this->x};
    } else {
      return {this->a, this->b, this->x};
    }
  }

  plan::EliminationPlan plan(const plan::Target& target) const {
    const LinearSystem own = system();
    return plan::plan_elimination(
        target, {own.a.type, goal, own.a.shape.rows, own.a.shape.batch, own.b.shape.cols,
                 gemm_by == GemmBy::clblast, this->definite});
  }

  void launch(Call& call, const plan::EliminationPlan& plan) const {
    const auto nowhere = call.scratch(0);
    Outputs wanted = outputs != nullptr ? *outputs : Outputs{&nowhere};
    wanted.job.definite = this->definite ? 1 : 0;
    call.with_measured_scratch([&] {
      if (plan.goal != Goal::goal_factors) {
        launch_inversion(call, plan, system(), wanted, gemm_by);
      } else if (factors != nullptr) {
        launch_factored(call, plan, system(), *factors, wanted, gemm_by);
      } else {
        launch_factored(call, plan, system(), wanted, gemm_by);
      }
    });
  }

  void run_on_clblast(Call& call) const {
    fallback::run(call, EliminationStep<goal, GemmBy::clblast>{{*this}, outputs, factors});
  }
};

}  // namespace

void enqueue_inversion(Call& call, const Operand& a, const Operand& x, const Outputs& outputs) {
  fallback::run(call,
                EliminationStep<Goal::goal_inverse>{{a, x, outputs.job.definite != 0}, &outputs});
}

void enqueue_solution(Call& call, const LinearSystem& system, const Outputs& outputs) {
  fallback::run(call, EliminationStep<Goal::goal_solution>{
                          {system.a, system.b, system.x, outputs.job.definite != 0}, &outputs});
}

void enqueue_factored(Call& call, const LinearSystem& system, const StoredFactors& factors,
                      const Outputs& outputs) {
  fallback::run(call,
                EliminationStep<Goal::goal_factors>{
                    {system.a, system.b, system.x, outputs.job.definite != 0}, &outputs, &factors});
}

}  // namespace cltile::ops
