// Verify mode passes right results, and catches the wrong ones of broken kernels.
#include "tests/symmetric/oracle.hpp"

namespace cltile::test {
namespace {

class Verified : public testing::Test {
 protected:
  DeviceMatrix draw(std::size_t rows, std::size_t cols, Type type = in_float) {
    return {type, random_matrix(random, type, rows, cols), {}, context};
  }
  // The statement waits for an odd alpha or size, which no self-test has.
  void plant(const std::string& files, const std::string& statement) {
    break_kernels(context, {files, statement});
  }

  const Context context{shared_context().queue(), {.kernels = Kernels::local, .verify = true}};
  Random random{30};
};

TEST_F(Verified, SumsAndDots) {
  plant("add/", "if (alpha.x == 5) beta.x *= 1.001f;");
  const DeviceMatrix a = draw(23, 19), dots = draw(23, 1);
  add(context, 3, draw(1, 19), 0.5, a, a);
  EXPECT_ERROR(add(context, 5, draw(23, 1), 1, a, a), VerifyError, "add(a: 23×1");
  plant("row_dots/", "if (a_shape.cols == 18) a_shape.cols = 17;");
  row_dots(context, a, a, dots);
  const View most = a.block(0, 0, 23, 18);
  EXPECT_ERROR(row_dots(context, most, most, dots), VerifyError, "but should be");
}

TEST_F(Verified, Triangles) {
  plant("gemm/local",
        "if (alpha.x == 5) cut.computed.mirror = mirror_transpose; if (alpha.x == 7 && "
        "b_shape.rows == 9) b_shape.offset += 1;");
  const DeviceMatrix store = draw(40, 10), c = draw(40, 40);
  const View a = store.block(0, 0, 40, 9);
  for (const Triangle triangle : {Triangle::upper, Triangle::lower}) {
    symmetric_rank_k_update(context, 3, a, 0, c, triangle);
    hermitian_rank_k_update(context, 3, a, 0.5, c, triangle);
    EXPECT_ERROR(symmetric_rank_k_update(context, 5, a, 0, c, triangle), VerifyError,
                 "outside the triangle");
    EXPECT_ERROR(symmetric_rank_k_update(context, 7, a, 1, c, triangle), VerifyError,
                 "but should be");
  }
}

TEST_F(Verified, UpdatedInverses) {
  plant("update_inverse/",
        "if (shrink.x == 4) x_factor.x *= 1.01f; if (shrink.x == 8) job.roundoff = 1;");
  const DeviceMatrix x = draw(19, 1), inverse(in_float, identity(19), {}, context);
  update_inverse(context, 0.1, x, x, 0.9, inverse);
  EXPECT_ERROR(update_inverse(context, 0.01, x, x, 0.25, inverse), VerifyError, "but should be");
  EXPECT_ERROR(update_inverse(context, 0.01, x, x, 0.125, inverse), VerifyError, "but should be");
  const DeviceMatrix one(in_float, identity(1), {}, context),
      singular(in_float, identity(1), {}, context);
  update_inverse(context, -1, one, one, 1, singular);
  EXPECT_TRUE(std::isnan(singular.read()(0, 0).real()));
}

}  // namespace
}  // namespace cltile::test
