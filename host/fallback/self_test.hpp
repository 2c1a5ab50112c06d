// A self-test: small matrices with a known answer, and a private queue that waits for nothing else.
#pragma once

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

class SelfTest {
 public:
  explicit SelfTest(const runtime::Call& outer);

  runtime::Call& call() { return call_; }
  /// Gives a sample operand a buffer that holds these values.
  void supply(runtime::Operand& operand, const Values& values);
  /// Waits, and describes the first wrong element. Empty if there is none.
  std::string check(const KnownAnswer& answer);

 private:
  cl::CommandQueue queue_;
  runtime::Scratch scratch_;
  runtime::Call call_;
  std::vector<cl::Buffer> buffers_;
};

/// Whether any of these kernels has not passed a self-test in this context.
bool needs_self_test(const runtime::Session& session, Launches launches);

/// Passes or fails those kernels, once for the context, by the problem that `enqueue` sets up and
/// starts. Throws BuildError if they give a wrong answer or the driver refuses to run them.
void run_self_test(const runtime::Call& call, Launches launches,
                   const std::function<KnownAnswer(SelfTest&)>& enqueue);

}  // namespace cltile::fallback
