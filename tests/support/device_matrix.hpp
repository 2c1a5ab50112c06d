// Test matrices on the device, placed by plain OpenCL calls and surrounded by guard values.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cltile/cltile.hpp>
#include <memory>
#include <vector>

#include "tests/support/host_matrix.hpp"

namespace cltile::test {

/// One context for the whole program, made from the environment, so that kernels build once.
const Context& shared_context();

/// The unit roundoff of the arithmetic that `type` gets in this context.
double epsilon(Type type, const Context& context = shared_context());

/// The types to test: those in CLTILE_TEST_TYPES (names, with commas between), or else all.
std::vector<Type> tested_types(bool with_half = true);
/// Whether CLTILE_TEST_ALL asks for the slow cases too.
bool tests_everything();
/// For INSTANTIATE_TEST_SUITE_P.
std::string type_label(const testing::TestParamInfo<Type>& info);

/// The smallest n for which one matrix is inverted in blocks.
std::size_t first_blocked_size(Type type, const Context& context = shared_context());

struct Placement {
  Layout layout = col_major;
  std::size_t offset = 0;
  std::size_t padding = 0;    ///< added to the leading dimension
  std::size_t batch_gap = 0;  ///< added to the batch stride
  bool conjugated = false;    ///< stores conjugates, behind a conjugated view
  std::size_t tail = 0;       ///< elements after the last; with none, the buffer is exact
};

Placement random_placement(Random& random, bool may_conjugate);

class DeviceMatrix : public View {
 public:
  DeviceMatrix(Type type, const std::vector<HostMatrix>& batch, const Placement& placement = {},
               const Context& context = shared_context());
  DeviceMatrix(Type type, const HostMatrix& matrix, const Placement& placement = {},
               const Context& context = shared_context())
      : DeviceMatrix(type, std::vector{matrix}, placement, context) {}

  /// Waits for the queue. Fails the test if anything around the matrices has changed.
  std::vector<HostMatrix> read_batch() const;
  HostMatrix read() const { return read_batch().at(0); }

 private:
  std::size_t position(std::size_t item, std::size_t row, std::size_t col) const;

  Context context_;
  std::size_t capacity_;
  std::shared_ptr<_cl_mem> memory_;
};

/// Whether each element of `actual` is within that of `bound` of `expected`.
testing::AssertionResult is_within(const HostMatrix& actual, const HostMatrix& expected,
                                   const HostMatrix& bound);

}  // namespace cltile::test
