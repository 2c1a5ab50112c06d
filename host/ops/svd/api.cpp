#include "host/ops/svd/api.hpp"

#include <algorithm>
#include <cltile/matrix.hpp>

#include "host/core/checks.hpp"
#include "host/fallback/route.hpp"
#include "host/inspect/verify.hpp"
#include "host/ops/elimination/reports.hpp"
#include "host/ops/steps.hpp"
#include "host/ops/svd/plan.hpp"
#include "host/ops/svd/self_test.hpp"
#include "host/ops/svd/verify.hpp"

namespace cltile {
namespace ops {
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

void throw_for_first_failure(std::span<const cl_int> statuses, Type type) {
  const auto first =
      std::ranges::find_if(statuses, [](cl_int status) { return status != abi::SVD_SUCCESS; });
  if (first == statuses.end()) return;
  const std::string subject =
      statuses.size() == 1 ? "a" : fmt::format("matrix {} of a", first - statuses.begin());
  if (*first == abi::SVD_OVERFLOW) {
    throw NotFiniteError(fmt::format(
        "singular_values: the largest singular value of {} overflows {}. Scale the matrix down",
        subject, name_of(type)));
  }
  throw NotFiniteError(fmt::format("singular_values: {} holds a NaN or an infinity", subject));
}

}  // namespace

Event singular_values(const Context& context, const View& a, const View& values, bool waits,
                      const WaitList& after) {
  const Checks checks(context, "singular_values");
  Checked matrix = checks.input("a", a);
  const Checked result = checks.operand("values", values, Access::write);
  if (is_storage_only(a.type())) {
    checks.refuse("a is {}. Convert it to float with copy()", name_of(a.type()));
  }
  if (values.type() != real_type(a.type())) {
    checks.refuse("a is {}, so values must be {}, but it is {}", name_of(a.type()),
                  name_of(real_type(a.type())), name_of(values.type()));
  }
  if (const std::size_t count = std::min(a.rows(), a.cols());
      values.rows() != count || values.cols() != 1) {
    checks.refuse("a is {}, so values must be a vector of {}, but it is {}", dimensions(matrix),
                  count, dimensions(result));
  }
  checks.apart(matrix, result);

  std::vector<cl_int> statuses(waits && !values.empty() ? values.batch() : 0);
  ScratchReader reader;
  Event done = run_verified(checks, after, SingularValuesPostcondition{a, values}, [&](Call& call) {
    if (result.empty()) return;
    const auto flags = call.scratch(result.shape.batch * plan::Count{sizeof(cl_int)});
    const Operand tall = a.rows() < a.cols() ? matrix.transposed() : Operand(matrix);
    fallback::run(call, SpectrumStep{{tall, result}, &flags});
    if (waits) reader.read(call, flags, std::span(statuses));
  });
  if (waits) {
    done.wait();
    context.session().report_finished_calls();
    throw_for_first_failure(statuses, values.type());
  }
  return done;
}

}  // namespace ops

void singular_values(const Context& context, const View& a, const View& values,
                     const WaitList& after) {
  ops::singular_values(context, a, values, true, after);
}

std::vector<double> singular_values(const Context& context, const View& a) {
  ops::Checks(context, "singular_values").input("a", a);  // before memory is taken for the values
  const AnyMatrix values(context, real_type(a.type()), std::min(a.rows(), a.cols()), 1, row_major,
                         a.batch());
  singular_values(context, a, values);
  if (values.type() == Type::float64) return download(context, MatrixView<double>(values));
  const std::vector<float> narrow = download(context, MatrixView<float>(values));
  return {narrow.begin(), narrow.end()};
}

Event enqueue_singular_values(const Context& context, const View& a, const View& values,
                              const WaitList& after) {
  return ops::singular_values(context, a, values, false, after);
}

}  // namespace cltile
