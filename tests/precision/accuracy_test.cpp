// The accuracy that docs/accuracy.md promises. Each test prints the errors that it finds.
#include <fmt/core.h>

#include "tests/precision/inverting.hpp"

namespace cltile::test {
namespace {

HostMatrix covariance(Type type, double condition) {
  Random random(14);
  return conditioned_matrix(random, type, 100, condition, true);
}

double inversion_error(std::string_view method, const Context& context, Type type,
                       const HostMatrix& a, const HostMatrix& exact, bool refine) {
  const Outcome outcome = inverted(context, type, a, refine);
  const double error = relative_error(outcome.inverse, exact);
  fmt::print("{:<34} error {:.1e}, reported {:.1e}\n", method, error, outcome.report.error);
  return error;
}

TEST(Accuracy, EmulatedDoubleInvertsACovarianceAtAnyScale) {
  for (const long double scale : {1.0L, 1e60L, 1e-60L, 1e290L, 1e-290L}) {
    const HostMatrix a = rounded(Number(scale) * covariance(Type::float64, 1e7), Type::float64);
    EXPECT_LE(inversion_error(fmt::format("emulated double, scaled by {:.0e}", scale),
                              emulating_context(), Type::float64, a, inverse_of(a), false),
              1e-8);
  }
}

TEST(Accuracy, RefinedFloatInvertsACovariance) {
  const HostMatrix a = covariance(Type::float32, 1e7);
  const HostMatrix exact = true_inverse(a);
  EXPECT_GE(inversion_error("float", shared_context(), Type::float32, a, exact, false), 1e-3);
  EXPECT_LE(inversion_error("float, refined", shared_context(), Type::float32, a, exact, true),
            2e-7);
}

TEST(Accuracy, SlowTableOfConditions) {
  for (const double condition : {1e3, 1e7, 1e11}) {
    fmt::print("condition {:.0e}\n", condition);
    for (const Arithmetic& arithmetic : tested_arithmetics()) {
      if (is_complex(arithmetic.type) || condition * arithmetic.roundoff() > 1) continue;
      const HostMatrix a = covariance(arithmetic.type, condition);
      const HostMatrix exact = true_inverse(a);
      for (const bool refine : {false, true}) {
        const auto method = fmt::format("{}{}{}", arithmetic.emulated ? "emulated " : "",
                                        name_of(arithmetic.type), refine ? ", refined" : "");
        EXPECT_LE(inversion_error(method, arithmetic.context(), arithmetic.type, a, exact, refine),
                  condition * arithmetic.roundoff());
      }
    }
  }
}

// Near the ends of float's range, steps of a careless elimination would be denormal.
TEST(Accuracy, InversionIsRightOrSaysSoWhenDenormalsAreFlushed) {
  Random random(15);
  for (const std::size_t n : {std::size_t{4}, first_blocked_size(Type::float32)}) {
    // On this grid the entries stay exact where scaling makes some of them denormal.
    HostMatrix model = conditioned_matrix(random, Type::float32, n, 100);
    for (Number& x : model) x = std::ldexp(std::rint(std::ldexp(x.real(), 30)), -30);
    model(0, 1) = 0x1.8p-12L;
    const HostMatrix model_inverse = inverse_of(model);
    for (const int exponent : {-116, -100, 0, 90, 110, 120, 127}) {
      const Number scale = std::ldexp(1.0L, exponent);
      const HostMatrix a = rounded(scale * model, Type::float32);
      for (const bool refine : {false, true}) {
        SCOPED_TRACE(testing::Message() << n << ", 2^" << exponent << (refine ? ", refined" : ""));
        const Outcome outcome = inverted(flushing_context(), Type::float32, a, refine);
        const double error = relative_error(outcome.inverse, Number(1) / scale * model_inverse);
        if (exponent <= 90) {
          EXPECT_LE(error, refine ? 2e-7 : 1e-4);
        } else if (outcome.report.info == 0) {
          EXPECT_GE(outcome.report.error, error / 10);
        }
      }
    }
  }
}

}  // namespace
}  // namespace cltile::test
