#include <cltile/print.hpp>
#include <cstdio>
#include <sstream>

#include "host/internals.hpp"
#include "tests/support/device_matrix.hpp"

namespace cltile::test {
namespace {

std::string printed(const View& view, const PrintOptions& options = {}) {
  std::ostringstream out;
  print(shared_context(), out, view, options);
  return out.str();
}

// Element (i, j) is first + 100·i + j.
HostMatrix numbered(std::size_t rows, std::size_t cols, std::size_t first = 0) {
  HostMatrix a(rows, cols);
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < cols; ++j) a(i, j) = static_cast<long double>(first + 100 * i + j);
  }
  return a;
}

TEST(PrintEdge, ShowsAlignedRowsWhateverThePlacement) {
  Random random(1);
  for (int round = 0; round < 20; ++round) {
    const DeviceMatrix a(std::array{Type::float32, Type::float64, Type::float16}[round % 3],
                         HostMatrix{{1, -2.5, 3}, {400, 5, 0.125}}, random_placement(random, true));
    EXPECT_EQ(printed(a), "  1  -2.5      3\n400     5  0.125\n");
    EXPECT_EQ(printed(a.transposed()), "   1    400\n-2.5      5\n   3  0.125\n");
    EXPECT_EQ(printed(a.block(1, 1, 1, 2)), "5  0.125\n");
  }
}

TEST(Print, ShowsComplexNumbersAsOneWordEach) {
  const DeviceMatrix a(Type::complex64, HostMatrix{{{1, -1}, {0, 2}}, {-3, {0.5, 10}}});
  EXPECT_EQ(printed(a), " 1-1i     0+2i\n-3+0i  0.5+10i\n");
  EXPECT_EQ(printed(a.adjoint()), "1+1i    -3+0i\n0-2i  0.5-10i\n");
}

TEST(Print, FollowsANegativeIncrement) {
  const DeviceMatrix stored(Type::float32, numbered(1, 9));
  const VectorView<float> x(stored.buffer(), 5, -2);
  EXPECT_EQ(printed(x), "8\n6\n4\n2\n0\n");
  EXPECT_EQ(printed(x.transposed(), {.threshold = 4, .edge = 2}), "8  6  ...  2  0\n");
}

TEST(PrintEdge, ElidesRowsColumnsAndMatricesOfLargeViews) {
  Random random(2);
  const std::vector batch{numbered(7, 9), numbered(7, 9, 1000), numbered(7, 9, 2000)};
  for (int round = 0; round < 10; ++round) {
    EXPECT_EQ(printed(DeviceMatrix(Type::float32, batch, random_placement(random, false)),
                      {.threshold = 188, .edge = 1}),
              "item 0:\n   0  ...     8\n...\n 600  ...   608\n\n...\n\n"
              "item 2:\n2000  ...  2008\n...\n2600  ...  2608\n");
  }
}

TEST(Print, ElidesOnlyPastTheThresholdAndOnlyThePlainStyle) {
  const DeviceMatrix a(Type::float32, numbered(11, 100));
  const auto elided = testing::HasSubstr("...");
  EXPECT_THAT(printed(a), elided);
  EXPECT_THAT(printed(a.block(0, 0, 10, 100)), Not(elided));
  EXPECT_THAT(printed(a, {.full = true}), Not(elided));
  EXPECT_THAT(printed(a, {.style = PrintStyle::numpy}), Not(elided));
  EXPECT_THAT(printed(a.block(0, 0, 6, 6), {.threshold = 1}), Not(elided));
}

TEST(Print, ReadsOnlyWhatItShows) {
  // Six terabytes of elements, from a buffer of four million.
  const Matrix<float> stored(shared_context(), 2000, 2000);
  const std::string text = printed(stored.block(0, 0, 1000, 1000).batched(1'500'000, 1));
  EXPECT_EQ(std::ranges::count(text, '\n'), 6 * 9 + 1);
}

TEST(Print, WritesExpressionsForMatlabAndNumpy) {
  const long double infinity = std::numeric_limits<long double>::infinity();
  const DeviceMatrix a(Type::float64, HostMatrix{{1.0L / 3, -infinity}, {infinity - infinity, 4}});
  EXPECT_EQ(printed(a, {.style = PrintStyle::matlab}),
            "[0.3333333333333333, -Inf;\n                NaN,    4]\n");
  EXPECT_EQ(printed(a, {.style = PrintStyle::numpy, .digits = 2}),
            "np.array([[  0.33, -np.inf],\n          [np.nan,       4]], dtype=np.float64)\n");

  const DeviceMatrix z(Type::complex64,
                       std::vector{HostMatrix(1, 1, {0.1L, -2}), HostMatrix(1, 1, {1, infinity})});
  EXPECT_EQ(printed(z, {.style = PrintStyle::matlab}),
            "single(cat(3, [        0.1-2i], ...\n              [complex(1,Inf)]))\n");
  EXPECT_EQ(printed(z.item(0).column(0), {.style = PrintStyle::numpy}),
            "np.array([0.1-2j], dtype=np.complex64)\n");
}

TEST(Print, NamesTheShapeOfAnEmptyView) {
  const View a(nullptr, Type::float64, row_major, 0, 3);
  EXPECT_EQ(printed(a), "empty (0×3 row-major double)\n");
  EXPECT_EQ(printed(a, {.style = PrintStyle::matlab}), "zeros(0, 3)\n");
  EXPECT_EQ(printed(a.batched(2), {.style = PrintStyle::numpy}),
            "np.zeros((2, 0, 3), dtype=np.float64)\n");
}

TEST(PrintEdge, ReadsABufferThatTheHostMayNot) {
  std::array<float, 4> values{1, 2, 3, 4};
  const cl::Buffer buffer(cl::Context(shared_context().opencl_context(), true),
                          CL_MEM_HOST_NO_ACCESS | CL_MEM_COPY_HOST_PTR, sizeof values,
                          values.data());
  EXPECT_EQ(printed(MatrixView<float>(buffer, col_major, 2, 2)), "1  3\n2  4\n");
}

TEST(Print, RefusesBadViewsAndOptions) {
  const DeviceMatrix a(Type::float32, numbered(2, 2));
  EXPECT_THROW(printed(a.batched(2)), InvalidArgument);
  EXPECT_THROW(printed(a, {.digits = -1}), InvalidArgument);
  EXPECT_THROW(printed(a, {.edge = 0}), InvalidArgument);
  EXPECT_THROW(printed(a, {.style = static_cast<PrintStyle>(3)}), InvalidArgument);
}

TEST(Print, WorksFromC) {
  const DeviceMatrix a(Type::float32, numbered(2, 2));
  a.read();
  cltile_context* context = nullptr;
  ASSERT_EQ(cltile_context_create(shared_context().queue(), nullptr, &context), CLTILE_OK);
  std::FILE* file = std::tmpfile();
  const cltile_matrix matrix = a.c_matrix();
  const cltile_vector vector = cltile_vector_view(a.buffer(), CLTILE_FLOAT, 2);
  const cltile_print_options matlab{sizeof matlab, CLTILE_PRINT_MATLAB, 0, 0, 0, 0};
  EXPECT_EQ(cltile_print(context, file, &matrix, nullptr), CLTILE_OK);
  EXPECT_EQ(cltile_print_vector(context, file, &vector, &matlab), CLTILE_OK);
  EXPECT_EQ(cltile_print(context, nullptr, &matrix, nullptr), CLTILE_INVALID_ARGUMENT);
  std::rewind(file);
  std::string text(100, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file));
  EXPECT_EQ(text, "  0    1\n100  101\nsingle([  0;\n        100])\n");
  std::fclose(file);
  cltile_context_destroy(context);
}

}  // namespace
}  // namespace cltile::test
