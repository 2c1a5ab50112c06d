// Problems with a known answer, for a kernel's first use, `cltile check` and `cltile tune`.
#pragma once

#include <cltile/view.hpp>
#include <complex>
#include <functional>
#include <string>
#include <vector>

#include "host/fallback/sample.hpp"
#include "host/runtime/call.hpp"

namespace cltile::fallback {

using Value = std::complex<double>;
using Values = std::function<Value(plan::Count item, plan::Count row, plan::Count col)>;

struct KnownAnswer {
  runtime::Operand output;
  Values expected;
  /// How many times the type's usual tolerance the result may be off.
  double slack = 1;
};

struct Deviation {
  double error = 0;   ///< the largest, over the answer's largest element
  std::string fault;  ///< names that element if it is past the tolerance; else empty
};

/// Owns the matrices of one problem.
class SelfTest {
 public:
  /// The problem must run on this queue, which is in order.
  explicit SelfTest(cl_command_queue queue) : queue_(queue, true) {}

  /// Gives a sample operand a buffer that holds these values.
  void supply(runtime::Operand& operand, const Values& values);
  /// These two wait.
  Values read(const runtime::Operand& output) const;
  Deviation check(const KnownAnswer& answer) const;

 private:
  cl::CommandQueue queue_;
  std::vector<cl::Buffer> buffers_;
};

/// For the public interface: a single tightly packed matrix, or its transpose or conjugate.
View view_of(const runtime::Operand& operand);

/// Whether any of these kernels has not passed a self-test in this context.
bool needs_self_test(runtime::Session& session, Launches launches);

/// Passes or fails those kernels, once for the context, by the problem that `enqueue` sets up and
/// starts, on a private queue that waits for nothing else. Throws BuildError if they give a wrong
/// answer or the driver refuses to run them.
void run_self_test(const runtime::Call& call, Launches launches,
                   const std::function<KnownAnswer(SelfTest&, runtime::Call&)>& enqueue);

}  // namespace cltile::fallback
