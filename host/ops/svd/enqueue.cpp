#include "host/ops/svd/enqueue.hpp"

#include <algorithm>

#include "host/fallback/route.hpp"
#include "host/ops/steps.hpp"
#include "host/ops/svd/plan.hpp"
#include "host/ops/svd/self_test.hpp"

namespace cltile::ops {
namespace {

// Runs the reductions from `level` on. `work` holds the matrices of that one.
void enqueue_reductions(Call& call, const plan::SingularValuesPlan& plan, std::size_t level,
                        const Operand& work, const Operand& vectors) {
  const plan::Reduction& reduction = plan.reductions[level];
  const auto launch_steps = [&](const Operand& stacked) {
    for (const auto& [phases, groups_at_once] : reduction.steps) {
      const plan::Count groups =
          plan::Count{work.shape.batch} * reduction.blocks.count * phases.groups;
      call.launch(abi::bidiagonalise, {plan.bidiagonalise.kernel, groups, groups_at_once}, work,
                  vectors, stacked, reduction.blocks, phases);
    }
  };
  if (reduction.blocks.count == 1) return launch_steps(work);  // it stacks nothing

  const plan::Reduction& next = plan.reductions[level + 1];
  const auto stacked =
      call.scratch_matrix(work.type, next.work_rows, next.work_cols, work.shape.batch);
  enqueue_fill(call, 0, 0, stacked.operand());
  launch_steps(stacked.operand());
  enqueue_reductions(call, plan, level + 1, stacked.operand(), vectors);
}

// `statuses` receives an int for each matrix.
void launch_values(Call& call, const plan::SingularValuesPlan& plan, const Operand& a,
                   const Operand& values, const runtime::Lease& statuses) {
  const plan::Reduction& tallest = plan.reductions.front();
  const auto works = call.scratch_matrix(a.type, tallest.work_rows, tallest.work_cols, plan.items);
  const auto all_vectors =
      call.scratch_matrix(a.type, plan.vector_rows, plan.vector_cols, plan.items);

  for (plan::Count first = 0; first < a.shape.batch; first += plan.items) {
    const plan::Count count = std::min(plan.items, a.shape.batch - first);
    const Operand work = works.operand().items(0, count);
    const Operand vectors = all_vectors.operand().items(0, count);
    enqueue_fill(call, 0, 0, work);
    enqueue_fill(call, 0, 0, vectors);
    enqueue_copy(call, a.items(first, count), work.block(0, 0, a.shape.rows, a.shape.cols));
    enqueue_reductions(call, plan, 0, work, vectors);
    plan::Launch bisect = plan.bisect;
    bisect.groups = plan::divide_up(count * plan.bisection.members, bisect.kernel.group_size());
    call.launch(abi::bisect, bisect, vectors, values.items(first, count), statuses,
                static_cast<int>(first), plan.bisection);
  }
}

struct SpectrumStep : fallback::Spectrum {
  static constexpr auto last_resort = fallback::LastResort::local_family;

  /// Null in a self-test.
  const runtime::Lease* statuses = nullptr;

  plan::SingularValuesPlan plan(const plan::Target& target) const {
    return plan::plan_singular_values(target, {a.type, a.shape.rows, a.shape.cols, a.shape.batch});
  }
  void launch(Call& call, const plan::SingularValuesPlan& plan) const {
    const auto unread =
        call.scratch(statuses == nullptr ? a.shape.batch * plan::Count{sizeof(cl_int)} : 0);
    call.with_measured_scratch(
        [&] { launch_values(call, plan, a, values, statuses == nullptr ? unread : *statuses); });
  }
};

}  // namespace

void enqueue_spectrum(Call& call, const Operand& a, const Operand& values,
                      const runtime::Lease& statuses) {
  const Operand tall = a.shape.rows < a.shape.cols ? a.transposed() : a;
  fallback::run(call, SpectrumStep{{tall, values}, &statuses});
}

}  // namespace cltile::ops
