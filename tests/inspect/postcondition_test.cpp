// How sharp verify mode is. The host makes each result and alters it, so no kernel runs.
#include "host/inspect/verify.hpp"
#include "host/ops/elimination/verify.hpp"
#include "host/ops/gemm/verify.hpp"
#include "host/ops/svd/verify.hpp"
#include "tests/support/device_matrix.hpp"

#include "host/internals.hpp"

namespace cltile::test {
namespace {

using testing::HasSubstr;

constexpr long double not_a_number = std::numeric_limits<long double>::quiet_NaN();

// The alarm, if any, for a call that puts `written` into the postcondition's result.
template <class Postcondition>
std::string alarm_for(const Postcondition& postcondition, const HostMatrix& written,
                      bool flush_denormals = false) {
  const Context context(shared_context().queue(),
                        {.flush_denormals = flush_denormals, .verify = true});
  const DeviceMatrix source(postcondition.result().type(), written);
  try {
    ops::run_verified(ops::Checks(context, "test"), {}, postcondition, [&](ops::Call& call) {
      call.enqueue("clEnqueueCopyBuffer", [&](cl_command_queue queue, runtime::Order order) {
        return clEnqueueCopyBuffer(queue, source.buffer(), postcondition.result().buffer(), 0, 0,
                                   source.element_count() * size_of(source.type()),
                                   order.wait_count, order.wait_list, order.event);
      });
    });
  } catch (const VerifyError& error) {
    return error.what();
  }
  return {};
}

std::string product_alarm(Type type, const HostMatrix& a, const HostMatrix& b, const HostMatrix& c,
                          bool flush_denormals = false) {
  const DeviceMatrix left(type, a), right(type, b), result(type, HostMatrix(c.rows(), c.cols()));
  return alarm_for(ops::ProductPostcondition{1, left, right, 0, result}, c, flush_denormals);
}

std::string inverse_alarm(Type type, const HostMatrix& a, const HostMatrix& x) {
  const DeviceMatrix input(type, a), result(type, HostMatrix(a.rows(), a.rows()));
  return alarm_for(ops::InversePostcondition{input, result}, x);
}

HostMatrix with(HostMatrix a, std::size_t row, std::size_t col, Number value) {
  a(row, col) = value;
  return a;
}

class Postconditions : public testing::TestWithParam<Type> {};

TEST_P(Postconditions, FindOneSlightlyWrongElementOfALargeProduct) {
  const Type type = GetParam();
  Random random(1);
  const HostMatrix a = random_matrix(random, type, 120, 50);
  const HostMatrix b = random_matrix(random, type, 50, 200);
  const HostMatrix c = a * b;
  EXPECT_EQ(product_alarm(type, a, b, c), "");
  // Less than the rounding bound of the 200 elements of its row together.
  const long double slip = (type == Type::float16 ? 200 : 50'000) * epsilon(type);
  EXPECT_THAT(product_alarm(type, a, b, with(c, 77, 123, c(77, 123) + slip)),
              HasSubstr("element (77, 123)"));
  EXPECT_THAT(product_alarm(type, a, b, with(c, 119, 0, not_a_number)),
              HasSubstr("element (119, 0) is NaN"));
}

TEST_P(Postconditions, SeePastNansThatAreRight) {
  const Type type = GetParam();
  Random random(2);
  const HostMatrix a = with(random_matrix(random, type, 30, 10), 1, 1, not_a_number);
  const HostMatrix b = with(random_matrix(random, type, 10, 30), 2, 2, not_a_number);
  EXPECT_EQ(product_alarm(type, a, b, a * b), "");
  EXPECT_THAT(product_alarm(type, a, b, with(a * b, 20, 21, 99)), HasSubstr("(20, 21) is 99"));
}

INSTANTIATE_TEST_SUITE_P(Types, Postconditions, testing::ValuesIn(tested_types()), type_label);

TEST(ProductPostcondition, AllowsOverflowAndFlushingOnlyWhereTheyCanHappen) {
  const HostMatrix infinite(1, 1, std::numeric_limits<long double>::infinity());
  const auto square = [](Type type, long double x, const HostMatrix& c, bool flush = false) {
    return product_alarm(type, HostMatrix(1, 1, x), HostMatrix(1, 1, x), c, flush);
  };
  EXPECT_EQ(square(Type::float32, 1e20, infinite), "");
  EXPECT_NE(square(Type::float32, 1e18, infinite), "");
  EXPECT_NE(square(Type::float32, 1e20, HostMatrix(1, 1, 3e38)), "");
  EXPECT_EQ(square(Type::float16, 256, infinite), "");
  EXPECT_NE(square(Type::float16, 250, infinite), "");
  EXPECT_EQ(square(Type::float32, 1e-20, HostMatrix(1, 1), true), "");
  const bool flushes = Internals(shared_context()).target().flush_denormals ||
                       !shared_context().facts().fp32.denormals;
  EXPECT_EQ(square(Type::float32, 1e-20, HostMatrix(1, 1)).empty(), flushes);
}

TEST(ProductPostcondition, CatchesHalfThatIsSummedInHalf) {
  EXPECT_THAT(product_alarm(Type::float16, HostMatrix(1, 4096, 1), HostMatrix(4096, 1, 1),
                            HostMatrix(1, 1, 2048)),
              HasSubstr("is 2048, but should be 4096"));
}

TEST(ProductPostcondition, GuardsTheOtherTriangle) {
  const DeviceMatrix x(Type::float32, HostMatrix(2, 1, 1));
  const auto alarm = [&](const HostMatrix& written) {
    const DeviceMatrix a(Type::float32, HostMatrix(2, 2));
    return alarm_for(ops::ProductPostcondition::rank1(1, x, x, a, {plan::Region::upper, 0}),
                     written);
  };
  EXPECT_EQ(alarm({{1, 1}, {0, 1}}), "");
  EXPECT_THAT(alarm({{1, 1}, {1, 1}}), HasSubstr("(1, 0) is outside the triangle"));
}

TEST(InversePostcondition, AcceptsOnlyTheInverseOrAllNans) {
  Random random(3);
  for (const Type type : {Type::float32, Type::complex128}) {
    HostMatrix a = conditioned_matrix(random, type, 40, 10);
    for (std::size_t j = 0; j < 40; ++j) a(3, j) *= 0x1p-60L;
    const HostMatrix scale = with(identity(40), 3, 3, 0x1p60L);
    const HostMatrix x = inverse_of(scale * a) * scale;
    EXPECT_EQ(inverse_alarm(type, a, x), "");
    EXPECT_EQ(inverse_alarm(type, a, HostMatrix(40, 40, not_a_number)), "");
    EXPECT_NE(inverse_alarm(type, a, with(x, 7, 8, x(7, 8) + 1.0L)), "");
    EXPECT_NE(inverse_alarm(type, a, with(x, 7, 8, not_a_number)), "");
    EXPECT_NE(inverse_alarm(type, a, transposed(x)), "");
    EXPECT_NE(inverse_alarm(type, a, HostMatrix(40, 40)), "");
    EXPECT_NE(inverse_alarm(type, a, Number(1e-9) * x), "");
    EXPECT_NE(inverse_alarm(type, with(a, 0, 0, not_a_number), x), "");
  }
}

TEST(SingularValuesPostcondition, HoldsAtBothEndsOfTheRange) {
  for (const Number scale : {1e-200L, 1e-161L, 1.0L, 1e200L}) {
    const DeviceMatrix a(Type::float64, scale * HostMatrix{{3, 0}, {4, 5}});
    const auto alarm = [&](long double square, long double other_square) {
      const DeviceMatrix values(Type::float64, HostMatrix(2, 1));
      return alarm_for(ops::SingularValuesPostcondition{a, values},
                       scale * transposed({{std::sqrt(square), std::sqrt(other_square)}}));
    };
    EXPECT_EQ(alarm(45, 5), "") << scale;
    EXPECT_THAT(alarm(45, 4), HasSubstr("the values have the norm")) << scale;
  }
}

}  // namespace
}  // namespace cltile::test
