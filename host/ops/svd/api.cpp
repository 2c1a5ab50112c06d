#include "host/ops/svd/api.hpp"

#include <algorithm>
#include <cltile/matrix.hpp>

#include "host/core/checks.hpp"
#include "host/inspect/verify.hpp"
#include "host/ops/steps.hpp"
#include "host/ops/svd/enqueue.hpp"
#include "host/ops/svd/verify.hpp"
#include "host/runtime/scratch_reader.hpp"

namespace cltile {
namespace ops {
namespace {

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
  runtime::ScratchReader reader;
  Event done = run_verified(checks, after, SingularValuesPostcondition{a, values}, [&](Call& call) {
    if (result.empty()) return;
    const auto flags = call.scratch(result.shape.batch * plan::Count{sizeof(cl_int)});
    enqueue_spectrum(call, matrix, result, flags);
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
