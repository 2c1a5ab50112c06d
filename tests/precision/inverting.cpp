#include "tests/precision/inverting.hpp"

#include "host/runtime/text.hpp"

namespace cltile::test {

std::vector<Arithmetic> tested_arithmetics() {
  std::vector<Arithmetic> arithmetics;
  for (const Type type : tested_types(false)) arithmetics.push_back({type});
  // Emulated inversion is slow to compile for a CPU, and complex more so.
  if (!shared_context().emulates_double() && runtime::environment("CLTILE_TEST_TYPES").empty()) {
    arithmetics.push_back({Type::float64, true});
    if (tests_everything()) {
      arithmetics.push_back({Type::complex128, true});
    }
  }
  return arithmetics;
}

std::string arithmetic_label(const testing::TestParamInfo<Arithmetic>& info) {
  return (info.param.emulated ? "emulated_" : "") + type_label({info.param.type, info.index});
}

Outcome inverted(const Context& context, Type type, const HostMatrix& a, bool refine) {
  const DeviceMatrix x(type, a, {}, context);
  Report report{};
  try {
    report = invert(context, DeviceMatrix(type, a, {}, context), x, {.refine = refine});
  } catch (const SingularError& error) {
    report = error.reports().at(0);
  }
  return {report, x.read()};
}

}  // namespace cltile::test
