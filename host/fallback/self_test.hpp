// A self-test: small matrices with a known answer, and a private queue that waits for nothing else.
#pragma once

#include <array>
#include <complex>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "host/runtime/call.hpp"

namespace cltile::fallback {

using Value = std::complex<double>;
using Values = std::function<Value(plan::Count item, plan::Count row, plan::Count col)>;

/// The sizes of a problem. One that the problem does not have is zero.
struct Extents {
  plan::Count rows = 0, cols = 0, depth = 0, batch = 0;

  /// About how many elements its matrices hold.
  double volume() const;
};

/// Small extents that `is_alike` accepts, or none if all that it accepts are too large to check.
/// Where it can, it takes odd sizes that fill some tiles and cut others.
std::optional<Extents> sample_extents(const Extents& given,
                                      const std::function<bool(const Extents&)>& is_alike);

/// An operand of another size with no buffer yet, laid out and aligned as `model` is.
runtime::Operand sample_input(const runtime::Operand& model, plan::Count rows, plan::Count cols,
                              plan::Count batch);
/// The same, but never running along rows, as planners require of an output.
runtime::Operand sample_output(const runtime::Operand& model, const Extents& extents);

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

}  // namespace cltile::fallback
