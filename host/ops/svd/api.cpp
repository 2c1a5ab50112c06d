#include "host/ops/svd/api.hpp"

#include <algorithm>
#include <cltile/matrix.hpp>

#include "host/core/checks.hpp"
#include "host/fallback/route.hpp"
#include "host/inspect/verify.hpp"
#include "host/ops/elimination/elimination.hpp"
#include "host/ops/svd/plan.hpp"
#include "host/ops/svd/self_test.hpp"
#include "host/ops/svd/verify.hpp"

namespace cltile {
namespace ops {
namespace {

void enqueue_bidiagonalisation(Call& call, const plan::SingularValuesPlan& plan,
                               const Operand& work, const Operand& notes, cl_int n) {
  const plan::Count most_teams = plan.bidiagonalise.groups;
  for (plan::Count phase = 0; phase <= plan.last_phase;) {
    const bool is_rest = phase >= plan.first_serial_phase;
    const plan::Count teams =
        is_rest || plan::SingularValuesPlan::is_reflection(phase) ? 1 : most_teams;
    const plan::Count through = is_rest ? plan.last_phase : phase;
    call.launch(for_each_matrix(plan.bidiagonalise, teams, work), work, notes, n,
                as_int(most_teams), as_int(teams), as_int(phase), as_int(through));
    phase = through + 1;
  }
}

// `spoilt` receives an int for each matrix.
void launch_values(Call& call, const plan::SingularValuesPlan& plan, const Operand& a,
                   const Operand& values, const runtime::Lease& spoilt) {
  const auto works = call.scratch_matrix(a.type, plan.work_rows, plan.work_cols, plan.items);
  const auto all_notes = call.scratch_matrix(a.type, plan.note_rows, plan.note_cols, plan.items);

  for (plan::Count first = 0; first < a.shape.batch; first += plan.items) {
    const plan::Count count = std::min(plan.items, a.shape.batch - first);
    const Operand work = works.operand().items(0, count);
    const Operand notes = all_notes.operand().items(0, count);
    enqueue_fill(call, 0, 0, work);
    enqueue_fill(call, 0, 0, notes);
    enqueue_copy(call, a.items(first, count), work.block(0, 0, a.shape.rows, a.shape.cols));
    enqueue_bidiagonalisation(call, plan, work, notes, a.shape.cols);
    call.launch(for_each_matrix(plan.bisect, plan.bisect.groups, work), notes,
                values.items(first, count), spoilt, as_int(first),
                as_int(plan.bidiagonalise.groups), as_int(plan.bisect.groups));
  }
}

struct SpectrumStep : fallback::Spectrum {
  static constexpr auto last_resort = fallback::LastResort::local_family;

  /// Null in a self-test.
  const runtime::Lease* spoilt = nullptr;

  plan::SingularValuesPlan plan(const plan::Target& target) const {
    return plan::plan_singular_values(target, {a.type, a.shape.rows, a.shape.cols, a.shape.batch});
  }
  void launch(Call& call, const plan::SingularValuesPlan& plan) const {
    const auto unread =
        call.scratch(spoilt == nullptr ? a.shape.batch * plan::Count{sizeof(cl_int)} : 0);
    call.with_measured_scratch(
        [&] { launch_values(call, plan, a, values, spoilt == nullptr ? unread : *spoilt); });
  }
};

void throw_if_spoilt(std::span<const cl_int> spoilt) {
  const auto first = std::ranges::find(spoilt, 1);
  if (first == spoilt.end()) return;
  const std::string subject =
      spoilt.size() == 1 ? "a" : fmt::format("matrix {} of a", first - spoilt.begin());
  throw NotFiniteError(fmt::format("singular_values: {} holds a NaN or an infinity", subject));
}

}  // namespace

Event singular_values(const Context& context, const View& a, const View& values, bool waits,
                      const WaitList& after) {
  const Checks checks(context, "singular_values");
  Checked matrix = checks.input("a", a);
  const Checked result = checks.operand("values", values, Access::write);
  if (a.type() == Type::float16) checks.refuse("a is half. Convert it to float with copy()");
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

  std::vector<cl_int> spoilt(waits && !values.empty() ? values.batch() : 0);
  ScratchReader reader;
  Event done = run_verified(checks, after, SingularValuesPostcondition{a, values}, [&](Call& call) {
    if (result.empty()) return;
    const auto flags = call.scratch(result.shape.batch * plan::Count{sizeof(cl_int)});
    const Operand tall = a.rows() < a.cols() ? matrix.transposed() : Operand(matrix);
    fallback::run(call, SpectrumStep{{tall, result}, &flags});
    if (waits) reader.read(call, flags, std::span(spoilt));
  });
  if (waits) {
    done.wait();
    context.session().report_finished_calls();
    throw_if_spoilt(spoilt);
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
