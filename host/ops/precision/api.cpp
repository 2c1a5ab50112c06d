// Reports what kernels/probe/arithmetic.cl makes of chosen operands.
#include <algorithm>
#include <cltile/matrix.hpp>
#include <cltile/precision.hpp>
#include <cmath>
#include <random>

#include "abi/probe.h"
#include "host/core/checks.hpp"
#include "host/ops/precision/plan.hpp"
#include "host/runtime/call.hpp"

namespace cltile {
namespace ops {
namespace {

using Probe = std::array<double, abi::PROBE_COLUMNS>;

template <Element T>
void run_probes(const Context& context, std::vector<Probe>& probes) {
  std::vector<T> values;
  for (const Probe& probe : probes) {
    for (const double x : probe) values.push_back(static_cast<T>(x));
  }
  const Matrix<T> table(context, probes.size(), abi::PROBE_COLUMNS, row_major);
  table.upload(values);
  const Checked operand =
      Checks(context, "measure_precision").operand("table", table, Access::read_write);
  runtime::run_call(context, {}, [&](runtime::Call& call) {
    const auto launch = call.prepare([&](const plan::Target& target) {
      return plan::plan_probe(target, type_of<T>, operand.shape.rows);
    });
    call.launch(abi::probe_arithmetic, launch, operand);
  });
  values = table.download();
  for (auto value = values.begin(); Probe & probe : probes) {
    for (double& x : probe) x = Scalar(*value++).re;
  }
}

// For operands from 1 to 2. The remainder of a nearly right quotient is exact in double.
double division_error_in_ulps(const Probe& probe, int digits) {
  const double x = probe[abi::PROBE_X], y = probe[abi::PROBE_Y];
  const double error = std::abs(std::fma(probe[abi::PROBE_QUOTIENT], y, -x)) / y;
  return std::ldexp(error, x < y ? digits : digits - 1);
}

template <Element T>
FormatPrecision measure_format(const Context& context) {
  const FormatClaims claims = plan::format_claims(context.session().target(), type_of<T>);
  if (!claims.supported) return {};
  const int digits = format_of(type_of<T>).digits;
  const double least = format_of(type_of<T>).least_normal;
  // The square of 1 + small ends in small², which rounding the product would lose.
  const double small = std::ldexp(1.0, -digits / 2 - 1);
  enum { to_denormal, from_denormal, cancelling, first_division };
  std::vector<Probe> probes{
      {least, 0.5, 0}, {least / 2, 4, 0}, {1 + small, 1 + small, -1 - 2 * small}};
  std::mt19937_64 random(1);
  const auto draw = [&] { return 1 + std::ldexp(static_cast<double>(random() >> 11), -53); };
  while (probes.size() < 4096) probes.push_back({draw(), draw(), 0});
  run_probes<T>(context, probes);

  double division_ulps = 0;
  for (const Probe& probe : std::span(probes).subspan(first_division)) {
    division_ulps = std::max(division_ulps, division_error_in_ulps(probe, digits));
  }
  return {.supported = true,
          .claims_denormals = claims.denormals,
          .claims_fused_multiply_add = claims.fused_multiply_add,
          .keeps_denormals = probes[to_denormal][abi::PROBE_PLAIN] != 0 &&
                             probes[from_denormal][abi::PROBE_PLAIN] != 0,
          .fused_multiply_add = probes[cancelling][abi::PROBE_FUSED] == small * small,
          .contracts = probes[cancelling][abi::PROBE_PLAIN] == small * small,
          .division_ulps = division_ulps};
}

}  // namespace
}  // namespace ops

Precision measure_precision(const Context& context) {
  return {.fp16 = ops::measure_format<Half>(context),
          .fp32 = ops::measure_format<float>(context),
          .fp64 = ops::measure_format<double>(context),
          .emulates_double = context.emulates_double(),
          .double_bits = context.emulates_double() ? 44 : 53};
}

}  // namespace cltile
