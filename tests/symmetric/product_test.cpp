// Products that compute one triangle: XᵀX, syrk, herk, and the step that they share.
#include "host/ops/steps.hpp"
#include "tests/symmetric/oracle.hpp"

namespace cltile::test {
namespace {

HostMatrix turned(const HostMatrix& a, bool conjugates) {
  return conjugates ? conjugated(transposed(a)) : transposed(a);
}

// `inside` on the triangle, and `outside` elsewhere.
HostMatrix joined(HostMatrix inside, const HostMatrix& outside, Triangle triangle) {
  for (std::size_t i = 0; i < inside.rows(); ++i) {
    for (std::size_t j = 0; j < inside.cols(); ++j) {
      if (triangle == Triangle::upper ? i > j : i < j) inside(i, j) = outside(i, j);
    }
  }
  return inside;
}

struct Sizes {
  std::size_t n, k, batch = 1;
};

class SymmetricProduct : public testing::TestWithParam<Type> {
 protected:
  // Half cannot hold the sums of a long k exactly, so they are rounded once, as the kernels do.
  testing::AssertionResult is_exact(Sizes sizes, std::optional<Triangle> triangle) {
    const auto [n, k, batch] = sizes;
    const bool hermitian = random() % 2 == 0;
    Scalar alpha = whole_scalar(random, type), beta = whole_scalar(random, type);
    if (alpha == 0 && k > 40) alpha = 3;
    if (triangle && hermitian) alpha.im = beta.im = 0;
    const auto a = integer_batch(random, type, n, k, batch);
    const auto old = integer_batch(random, type, n, n, batch);
    std::vector<HostMatrix> given, expected;
    for (std::size_t item = 0; item < batch; ++item) {
      HostMatrix sum =
          number_of(alpha) * (a[item] * turned(a[item], hermitian)) + number_of(beta) * old[item];
      HostMatrix before = beta == 0 ? HostMatrix(n, n, not_a_number) : old[item];
      const bool changes = (alpha != 0 && k > 0) || beta != 1;
      for (std::size_t i = 0; triangle && hermitian && changes && i < n; ++i) {
        sum(i, i).imag(0);
        before(i, i).imag(not_a_number.real());
      }
      given.push_back(triangle ? joined(before, old[item], *triangle) : before);
      expected.push_back(rounded(triangle ? joined(sum, old[item], *triangle) : sum, type));
    }
    const DeviceMatrix x(type, a, random_placement(random, true));
    const DeviceMatrix c(type, given, random_placement(random, false));
    if (!triangle) {
      gemm(context, alpha, x, hermitian ? x.adjoint() : x.transposed(), beta, c);
    } else if (hermitian) {
      hermitian_rank_k_update(context, alpha.re, x, beta.re, c, *triangle);
    } else {
      symmetric_rank_k_update(context, alpha, x, beta, c, *triangle);
    }
    if (c.read_batch() == expected) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << number_of(alpha) << " · (" << describe(x) << (hermitian ? "), adjoint; " : "); ")
           << number_of(beta) << " · (" << describe(c) << ")";
  }

  void expect_all_forms_exact(Sizes sizes) {
    EXPECT_TRUE(is_exact(sizes, {}));
    EXPECT_TRUE(is_exact(sizes, Triangle::upper));
    EXPECT_TRUE(is_exact(sizes, Triangle::lower));
  }

  const Type type = GetParam();
  const Context& context = shared_context();
  Random random{24};
};

TEST_P(SymmetricProduct, EdgeIsExactOnIntegers) {
  for (const Sizes sizes : {Sizes{1, 5}, {3, 0}, {5, 7, 3}, {6, 300, 2}, {19, 33, 2}, {67, 259}}) {
    expect_all_forms_exact(sizes);
  }
}

TEST_P(SymmetricProduct, IsExactForRandomAndDividedShapes) {
  for (std::size_t round = 0; round < 12; ++round) {
    expect_all_forms_exact({1 + random() % 50, random() % 40, 1 + round % 3});
  }
  for (const Sizes sizes : {Sizes{141, 270}, {35, 2100}, {2, 40000}, {263, 9}}) {
    expect_all_forms_exact(sizes);
  }
}

TEST_P(SymmetricProduct, EdgeOfRoundedSumsIsExactlySymmetric) {
  for (const auto [n, k, batch] : {Sizes{7, 9}, {37, 21}, {5, 400}, {70, 261}}) {
    for (const bool hermitian : {false, true}) {
      const DeviceMatrix x(type, random_matrix(random, type, k, n), random_placement(random, true));
      const DeviceMatrix c(type, HostMatrix(n, n), random_placement(random, false));
      const Scalar alpha(0.3, is_complex(type) && !hermitian ? 0.7 : 0);
      for (const double beta : {0.0, 0.9}) {
        gemm(context, alpha, hermitian ? x.adjoint() : x.transposed(), x, beta, c);
        const HostMatrix result = c.read();
        EXPECT_TRUE(result == turned(result, hermitian)) << describe(x) << ", beta " << beta;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Types, SymmetricProduct, testing::ValuesIn(tested_types()), type_label);

TEST(TriangleStep, EdgeTakesAnyTwoFactors) {
  Random random(25);
  const std::size_t n = 75, k = 23;
  const HostMatrix a = integer_matrix(random, in_float, n, k);
  const HostMatrix b = integer_matrix(random, in_float, k, n);
  const HostMatrix old = integer_matrix(random, in_float, n, n);
  const auto operand = [](const View& view) {
    return runtime::Operand{view.buffer(), view.type(),
                            plan::Shape::column_major(static_cast<plan::Count>(view.rows()),
                                                      static_cast<plan::Count>(view.cols()))};
  };
  for (const Triangle triangle : {Triangle::upper, Triangle::lower}) {
    const DeviceMatrix left(in_float, a), right(in_float, b), c(in_float, old);
    const auto region = triangle == Triangle::upper ? plan::Region::upper : plan::Region::lower;
    runtime::run_call(shared_context(), {}, [&](runtime::Call& call) {
      ops::enqueue_triangle_gemm(call, -1, operand(left), operand(right), 1, operand(c),
                                 {region, 0});
    });
    EXPECT_TRUE(c.read() == joined(old - a * b, old, triangle));
  }
}

// A tiny alpha goes block by block through scratch memory, as CLBlast and huge products do.
TEST(SymmetricCase, TinyScalarsKeepTheirValuesInEveryBlock) {
  Random random(26);
  const std::size_t n = 261, k = 257;
  const HostMatrix a = integer_matrix(random, in_float, n, k);
  const HostMatrix old = integer_matrix(random, in_float, n, n);
  const HostMatrix sum = Number(0x1p-60L) * (a * transposed(a) + old);
  const HostMatrix before = Number(0x1p100L) * old;
  const DeviceMatrix x(in_float, Number(0x1p50L) * a);
  const DeviceMatrix whole(in_float, before), half(in_float, before, {.layout = row_major});
  gemm(shared_context(), 0x1p-160, x, x.transposed(), 0x1p-160, whole);
  symmetric_rank_k_update(shared_context(), 0x1p-160, x, 0x1p-160, half, Triangle::lower);
  EXPECT_TRUE(whole.read() == sum);
  EXPECT_TRUE(half.read() == joined(sum, before, Triangle::lower));
}

TEST(SymmetricCase, OnlyTheSameElementsCountAsATranspose) {
  std::string log;
  const Context context(shared_context().queue(),
                        {.log = true, .log_callback = [&](std::string_view line) { log += line; }});
  Random random(27);
  const HostMatrix values = integer_matrix(random, in_float, 301, 80);
  const DeviceMatrix x(in_float, values), c(in_float, HostMatrix(80, 80));
  const View early = x.block(0, 0, 300, 80), late = x.block(1, 0, 300, 80);
  gemm(context, 1, early.transposed(), late, 0, c);
  EXPECT_THAT(log, testing::Not(testing::HasSubstr("one triangle")));
  const HostMatrix lagged = c.read();
  EXPECT_FALSE(lagged == transposed(lagged));
  gemm(context, 1, late.transposed(), late, 0, c);
  EXPECT_THAT(log, testing::HasSubstr("one triangle, mirrored"));
}

TEST(SymmetricCase, BadOperandsAreRefusedAndCWorks) {
  const DeviceMatrix a(in_float, HostMatrix({{1, 2, 3}, {4, 5, 6}}));
  const DeviceMatrix c(in_float, HostMatrix(2, 2, 1));
  const auto update = [](const View& factor, const View& sum, Triangle triangle = Triangle::upper) {
    symmetric_rank_k_update(shared_context(), 1, factor, 0, sum, triangle);
  };
  EXPECT_REFUSED(update(a.transposed(), c), "Did you mean a.transposed()?");
  EXPECT_REFUSED(update(c, a), "must be square");
  EXPECT_REFUSED(update(c, c), "overlaps a");
  EXPECT_REFUSED(update(a, c, static_cast<Triangle>(7)), "7 is not a triangle");

  const auto context = c_context();
  const cltile_matrix factor = a.c_matrix(), sum = c.c_matrix();
  EXPECT_EQ(cltile_symmetric_rank_k_update(context.get(), {1, 0}, &factor, {2, 0}, &sum,
                                           CLTILE_UPPER, nullptr),
            CLTILE_OK);
  EXPECT_EQ(
      cltile_hermitian_rank_k_update(context.get(), -1, &factor, 1, &sum, CLTILE_LOWER, nullptr),
      CLTILE_OK);
  EXPECT_EQ(c.read(), HostMatrix({{2, 34}, {-31, 2}}));
}

}  // namespace
}  // namespace cltile::test
