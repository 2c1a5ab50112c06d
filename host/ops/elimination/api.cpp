#include "host/ops/elimination/api.hpp"

#include "host/inspect/verify.hpp"
#include "host/ops/elimination/plan.hpp"
#include "host/ops/elimination/verify.hpp"
#include "host/ops/refine/enqueue.hpp"

namespace cltile {
namespace ops {
namespace {

void check_matrix(const Checks& checks, const Checked& a) {
  checks.square(a);
  if (is_storage_only(a.type))
    checks.refuse("a is {}. Convert it to float with copy()", name_of(a.type));
}

void check_system(const Checks& checks, Checked& a, Checked& b, const Checked& x) {
  check_matrix(checks, a);
  if (b.shape.rows != a.shape.rows) {
    checks.refuse("a is {}, so b needs {} rows, but it is {}.{}", dimensions(a), a.shape.rows,
                  dimensions(b),
                  b.shape.cols == a.shape.rows ? " Did you mean b.transposed()?" : "");
  }
  if (x.shape.rows != b.shape.rows || x.shape.cols != b.shape.cols) {
    checks.refuse("b is {}, but x is {}", dimensions(b), dimensions(x));
  }
  checks.feeds(a, x);
  checks.feeds(b, x);
}

template <class Postcondition>
Reporter::Runner verified_by(const Checks& checks, const Postcondition& postcondition) {
  return [&](const WaitList& after, const auto& body) {
    return run_verified(checks, after, postcondition, body);
  };
}

StoredFactors stored_factors(const Checks& checks, const Factors::Storage& storage) {
  return {{checks.input("factors", storage.lu).buffer, storage.a.type(), storage.lu_shape},
          checks.input("pivots", storage.states).buffer,
          storage.layout};
}

std::shared_ptr<Factors::Storage> allocate_factors(const Context& context, const View& a,
                                                   bool definite) {
  const plan::Target& target = context.session().target();
  const auto n = static_cast<plan::Count>(a.rows());
  const plan::Shape shape =
      plan::factors_shape(target, a.type(), n, static_cast<plan::Count>(a.batch()));
  const abi::StateLayout layout =
      plan::state_layout_of(target, a.type(), n, plan::Goal::goal_factors);
  const auto words = static_cast<std::size_t>(layout.step) / sizeof(float);
  return std::make_shared<Factors::Storage>(Factors::Storage{
      {context, a.type(), a.rows(), a.rows(), col_major, a.batch()},
      {context, a.type(), static_cast<std::size_t>(shape.col_step), a.rows(), col_major, a.batch()},
      {context, Type::float32, words, 1, col_major, a.batch()},
      shape,
      layout,
      definite,
      {},
      {}});
}

}  // namespace

std::vector<Report> reports_for(const Context& context, std::string_view operation,
                                std::string_view name, const View& batch) {
  if (batch.batch() > 1) Checks(context, operation).operand(name, batch, Access::none);
  return std::vector<Report>(batch.batch());
}

Event invert(const Context& context, const View& a, const View& inverse,
             const InvertOptions& options, ReportPlaces reports, const WaitList& after) {
  const Checks checks(context, "invert");
  Checked input = checks.input("a", a);
  const Checked output = checks.operand("inverse", inverse, Access::read_write);
  check_matrix(checks, input);
  if (a.rows() != inverse.rows() || a.cols() != inverse.cols()) {
    checks.refuse("a is {}, but inverse is {}", dimensions(input), dimensions(output));
  }
  const bool in_place = static_cast<const Operand&>(input) == output;
  if (!in_place) checks.feeds(input, output);
  const Reporter reporter(
      checks,
      {options.device_reports, options.positive_definite, options.log_abs_det, options.det_sign},
      a.type(), input.shape.rows, output.shape.batch, {&input, &output});

  const InversePostcondition postcondition{a, inverse, reports && in_place};
  const auto body = [&](Call& call, plan::Count first, plan::Count count, Outputs outputs) {
    outputs.job.keeps_input = postcondition.keeps_singular_input ? 1 : 0;
    const auto enqueue = options.refine ? enqueue_refined_inversion : enqueue_inversion;
    enqueue(call, input.items(first, count), output.items(first, count), outputs);
  };
  return reporter.run(verified_by(checks, postcondition), after, reports, body, options.refine);
}

Event solve(const Context& context, const View& a, const View& b, const View& x,
            const SolveOptions& options, ReportPlaces reports, const WaitList& after) {
  const Checks checks(context, "solve");
  Checked matrix = checks.input("a", a);
  Checked sides = checks.input("b", b);
  const Checked solution = checks.operand("x", x, Access::write);
  check_system(checks, matrix, sides, solution);
  const Reporter reporter(checks, options, a.type(), matrix.shape.rows, solution.shape.batch,
                          {&matrix, &sides, &solution});

  const LinearSystem system{matrix, sides, solution};
  const SolutionPostcondition postcondition{a, b, x};
  return reporter.run(
      verified_by(checks, postcondition), after, reports,
      [&](Call& call, plan::Count first, plan::Count count, const Outputs& outputs) {
        enqueue_solution(call, system.items(first, count), outputs);
      });
}

Factors factor(const Context& context, const View& a, const SolveOptions& options,
               ReportPlaces reports, const WaitList& after) {
  const Checks checks(context, "factor");
  const Checked input = checks.input("a", a);
  check_matrix(checks, input);
  const Reporter reporter(checks, options, a.type(), input.shape.rows, input.shape.batch, {&input});

  const std::shared_ptr<Factors::Storage> storage =
      allocate_factors(context, a, options.positive_definite);
  const Operand copy = checks.input("copy", storage->a);
  const StoredFactors factors = stored_factors(checks, *storage);
  const auto runner = [&](const WaitList& first, const auto& body) {
    return checks.run(first, body);
  };
  storage->event =
      reporter.run(runner, after, reports,
                   [&](Call& call, plan::Count first, plan::Count count, const Outputs& outputs) {
                     const Operand none{nullptr, a.type(), {}};
                     enqueue_copy(call, input.items(first, count), copy.items(first, count));
                     enqueue_factored(call, LinearSystem{copy, none, none}.items(first, count),
                                      factors.items(first, count), outputs);
                   });
  if (reports) storage->reports.assign(reports->begin(), reports->end());
  return Factors(storage);
}

Event solve(const Context& context, const Factors& factors, const View& b, const View& x,
            const SolveOptions& options, ReportPlaces reports, const WaitList& after) {
  const Checks checks(context, "solve");
  const Factors::Storage& storage = factors.storage();
  if (&storage.a.context().session() != &context.session()) {
    checks.refuse("the factors were made by another context");
  }
  Checked matrix = checks.input("a", storage.a);
  Checked sides = checks.input("b", b);
  const Checked solution = checks.operand("x", x, Access::write);
  check_system(checks, matrix, sides, solution);
  const Reporter reporter(checks, options, b.type(), matrix.shape.rows, solution.shape.batch,
                          {&sides, &solution});

  StoredFactors stored = stored_factors(checks, storage);
  stored.are_ready = true;
  if (factors.batch() == 1) stored = stored.shared();
  const SolutionPostcondition postcondition{storage.a, b, x};
  return reporter.run(verified_by(checks, postcondition), after, reports,
                      [&](Call& call, plan::Count, plan::Count, Outputs outputs) {
                        outputs.job.definite = storage.definite ? 1 : 0;
                        enqueue_factored(call, {matrix, sides, solution}, stored, outputs);
                      });
}

}  // namespace ops

std::vector<Report> invert_batch(const Context& context, const View& a, const View& inverse,
                                 const InvertOptions& options, const WaitList& after) {
  std::vector<Report> reports = ops::reports_for(context, "invert", "inverse", inverse);
  ops::invert(context, a, inverse, options, reports, after);
  return reports;
}

Report invert(const Context& context, const View& a, const View& inverse,
              const InvertOptions& options, const WaitList& after) {
  return ops::worst_of(invert_batch(context, a, inverse, options, after));
}

Event enqueue_invert(const Context& context, const View& a, const View& inverse,
                     const InvertOptions& options, const WaitList& after) {
  return ops::invert(context, a, inverse, options, std::nullopt, after);
}

std::vector<Report> detail::solve_batch(const Context& context, const View& a, const View& b,
                                        const View& x, const SolveOptions& options,
                                        const WaitList& after) {
  std::vector<Report> reports = ops::reports_for(context, "solve", "x", x);
  ops::solve(context, a, b, x, options, reports, after);
  return reports;
}

Report detail::solve(const Context& context, const View& a, const View& b, const View& x,
                     const SolveOptions& options, const WaitList& after) {
  return ops::worst_of(detail::solve_batch(context, a, b, x, options, after));
}

std::vector<Report> solve_batch(const Context& context, const View& a, const View& b, const View& x,
                                const WaitList& after) {
  return detail::solve_batch(context, a, b, x, {}, after);
}

Report solve(const Context& context, const View& a, const View& b, const View& x,
             const WaitList& after) {
  return detail::solve(context, a, b, x, {}, after);
}

Event enqueue_solve(const Context& context, const View& a, const View& b, const View& x,
                    const SolveOptions& options, const WaitList& after) {
  return ops::solve(context, a, b, x, options, std::nullopt, after);
}

Type Factors::type() const { return storage_->a.type(); }
std::size_t Factors::rows() const { return storage_->a.rows(); }
std::size_t Factors::batch() const { return storage_->a.batch(); }
const std::vector<Report>& Factors::reports() const { return storage_->reports; }
const Event& Factors::event() const { return storage_->event; }

Factors factor(const Context& context, const View& a, const SolveOptions& options,
               const WaitList& after) {
  std::vector<Report> reports = ops::reports_for(context, "factor", "a", a);
  return ops::factor(context, a, options, reports, after);
}

Factors enqueue_factor(const Context& context, const View& a, const SolveOptions& options,
                       const WaitList& after) {
  return ops::factor(context, a, options, std::nullopt, after);
}

std::vector<Report> solve_batch(const Context& context, const Factors& factors, const View& b,
                                const View& x, const SolveOptions& options, const WaitList& after) {
  std::vector<Report> reports = ops::reports_for(context, "solve", "x", x);
  ops::solve(context, factors, b, x, options, reports, after);
  return reports;
}

Report solve(const Context& context, const Factors& factors, const View& b, const View& x,
             const SolveOptions& options, const WaitList& after) {
  return ops::worst_of(solve_batch(context, factors, b, x, options, after));
}

Event enqueue_solve(const Context& context, const Factors& factors, const View& b, const View& x,
                    const SolveOptions& options, const WaitList& after) {
  return ops::solve(context, factors, b, x, options, std::nullopt, after);
}

}  // namespace cltile
