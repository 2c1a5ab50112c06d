// One call of each kind, in float, with results that can be checked.
#pragma once

#include "tests/support/exact.hpp"

namespace cltile::test {

/// Makes and reads its matrices with plain OpenCL calls. Only `run` goes through the library.
class Workload {
 public:
  /// `n` is the size of the inversion.
  explicit Workload(const Context& context, std::size_t n = 5);

  /// May be repeated, since it starts by setting every output.
  void run(const Context& context) const;
  void expect_right_results() const;

 private:
  ExactProduct product_;
  DeviceMatrix result_;
  HostMatrix cycle_;
  DeviceMatrix inverse_;
};

/// The property for an out-of-order queue, or none if the device has no such queues.
cl_command_queue_properties out_of_order();

/// A permutation that moves every row. Its inverse is its transpose.
HostMatrix cycle(std::size_t n);

}  // namespace cltile::test
