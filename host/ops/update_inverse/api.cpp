#include <cltile/update_inverse.hpp>
#include <complex>

#include "host/inspect/verify.hpp"
#include "host/ops/steps.hpp"
#include "host/ops/update_inverse/enqueue.hpp"
#include "host/ops/update_inverse/verify.hpp"
#include "host/plan/tiny_scalars.hpp"

namespace cltile {
namespace ops {
namespace {

// x and y each take half of the exponent of alpha/beta, so that a tiny one keeps its digits.
fallback::UpdateFactors factors_of(const Checks& checks, Scalar alpha, Scalar beta, Type type) {
  const auto is_finite = [](Scalar value) {
    return std::isfinite(value.re) && std::isfinite(value.im);
  };
  const auto exponent_of = [](Scalar value) {
    return std::ilogb(std::max(std::abs(value.re), std::abs(value.im)));
  };
  if (!is_finite(alpha) || !is_finite(beta)) checks.refuse("alpha and beta must be finite");
  if (beta == 0) checks.refuse("beta is 0, which leaves nothing of the matrix to invert");
  const auto near_one = [&](Scalar value) {
    const Scalar scaled = plan::doubled(value, -exponent_of(value));
    return std::complex(scaled.re, scaled.im);
  };
  const int most = -std::ilogb(format_of(type).least_normal) - 2;
  if (std::abs(exponent_of(beta)) > most) {
    checks.refuse("1/beta is outside the normal numbers of {}", name_of(type));
  }
  const Scalar shrink = plan::doubled(1.0 / near_one(beta), -exponent_of(beta));
  if (alpha == 0) return {0, 0, shrink};
  const int exponent = exponent_of(alpha) - exponent_of(beta);
  if (std::abs(exponent) > 2 * most) {
    checks.refuse("alpha/beta is about 2^{}, which is out of reach in {}", exponent, name_of(type));
  }
  return {plan::doubled(1, exponent / 2),
          plan::doubled(near_one(alpha) / near_one(beta), exponent - exponent / 2), shrink};
}

void check_update_reports(const Checks& checks, cl_mem buffer, std::span<const Checked> operands) {
  constexpr std::size_t words = sizeof(DeviceReport) / sizeof(float);
  const View view(buffer, Type::float32, row_major,
                  static_cast<std::size_t>(operands[0].shape.batch), words);
  const Checked reports = checks.operand("device_reports", view, Access::write);
  for (const Checked& operand : operands) checks.no_overlap(operand, reports);
}

}  // namespace
}  // namespace ops

Event update_inverse(const Context& context, Scalar alpha, const View& x, const View& y,
                     Scalar beta, const View& inverse, const UpdateInverseOptions& options,
                     const WaitList& after) {
  const ops::Checks checks(context, "update_inverse");
  const ops::Checked matrix = checks.operand("inverse", inverse, ops::Access::read_write);
  checks.square(matrix);
  if (is_storage_only(matrix.type)) {
    checks.refuse("inverse is half, which has too few digits. Convert it with copy()");
  }
  ops::Checked down = checks.vector("x", x, ops::Access::read, matrix, matrix.shape.rows);
  ops::Checked across = checks.vector("y", y, ops::Access::read, matrix, matrix.shape.rows);
  checks.feeds(down, matrix);
  checks.feeds(across, matrix);
  checks.scalar("alpha", alpha, matrix.type);
  checks.scalar("beta", beta, matrix.type);
  const fallback::UpdateFactors factors = ops::factors_of(checks, alpha, beta, matrix.type);
  cl_mem reports = options.device_reports.get();
  if (reports != nullptr)
    ops::check_update_reports(checks, reports, std::array{matrix, down, across});

  const ops::InverseUpdatePostcondition postcondition{alpha, ops::as_column(x), ops::as_column(y),
                                                      beta, inverse};
  return ops::run_verified(checks, after, postcondition, [&](ops::Call& call) {
    ops::enqueue_inverse_update(call, {factors, down, across, matrix}, reports);
    if (reports != nullptr && inverse.rows() == 0) {  // info 0, rcond 1 and error 0
      const auto words = runtime::Operand{reports, Type::float32,
                                          plan::Shape::column_major(3, matrix.shape.batch)};
      ops::enqueue_fill(call, 0, 0, words);
      ops::enqueue_fill(call, 1, 1, words.block(1, 0, 1, matrix.shape.batch));
    }
  });
}

}  // namespace cltile
