// Each refusal names the operation, the operand, the numbers and the rule, and changes nothing.
#include <limits>

#include "tests/support/errors.hpp"
#include "tests/support/raw_buffer.hpp"

namespace cltile::test {
namespace {

class Refusal : public testing::Test {
 protected:
  static constexpr std::size_t capacity = 9000;

  View matrix(std::size_t index, std::size_t rows, std::size_t cols,
              Type type = Type::float32) const {
    return {buffers.at(index).get(), type, row_major, rows, cols};
  }
  void TearDown() override {
    for (const auto& buffer : buffers) EXPECT_EQ(buffer.read(), values);
  }

  const Context& context = shared_context();
  const std::vector<float> values = counting<float>(capacity);
  const std::array<RawBuffer<float>, 3> buffers{RawBuffer(values), RawBuffer(values),
                                                RawBuffer(values)};
  const View a = matrix(0, 4, 4), b = matrix(1, 4, 4), c = matrix(2, 4, 4);
  const View x = a.column(0), y = b.column(0);
};

TEST_F(Refusal, ShapesOfAProduct) {
  const View left = matrix(0, 9, 6);
  const View right = matrix(1, 6, 450);
  const View result = matrix(2, 9, 450);
  EXPECT_REFUSED(
      gemm(context, 1, left, right.transposed(), 0, result),
      "gemm: a is 9×6, so b needs 6 rows, but it is 450×6. Did you mean b.transposed()?");
  EXPECT_REFUSED(
      gemm(context, 1, left.transposed(), right, 0, result),
      "gemm: a is 6×9, so b needs 9 rows, but it is 6×450. Did you mean a.transposed()?");
  EXPECT_REFUSED(gemm(context, 1, left, right, 0, result.transposed()),
                 "so c must be 9×450, but it is 450×9. Did you mean c.transposed()?");
  EXPECT_REFUSED(gemm(context, 0, left, right, 1, c), "so c must be 9×450, but it is 4×4.");
}

TEST_F(Refusal, ShapesOfAnUpdate) {
  EXPECT_REFUSED(rank1_update(context, 1, a, y, c), "rank1_update: x is 4×4, but must be a vector");
  EXPECT_REFUSED(rank1_update(context, 1, x, y, matrix(2, 4, 5)),
                 "rank1_update: a is 4×5, so y needs 5 elements, but it has 4");
  EXPECT_REFUSED(symmetric_rank1_update(context, 1, x, matrix(2, 4, 5), Triangle::upper),
                 "symmetric_rank1_update: a is 4×5, but must be square");
  EXPECT_REFUSED(hermitian_rank1_update(context, 1, x, c, Triangle{2}),
                 "hermitian_rank1_update: 2 is not a triangle");
  EXPECT_REFUSED(rank1_update(context, 1, VectorView<float>(buffers[0], 4, 0), y, c),
                 "rank1_update: x has inc 0");
}

TEST_F(Refusal, CopiesAndTransfers) {
  EXPECT_REFUSED(copy(context, a, matrix(1, 4, 5)), "copy: from is 4×4, but to is 4×5");
  EXPECT_REFUSED(copy(context, matrix(0, 4, 4, Type::complex64), b),
                 "copy: from is complex-float and to is float, which would lose the imaginary");
  EXPECT_REFUSED(
      upload(context, counting<float>(15), MatrixView<float>(a)),
      "upload: to (4×4 row-major float) has 16 elements, but the host's 60 bytes hold 15");
  std::array<std::byte, 68> host{};
  EXPECT_REFUSED(download_bytes(context, a, host), "download: from (4×4 row-major float) has 16");
  EXPECT_REFUSED(download_bytes(context, a, host, Layout{2}), "the host has the unknown layout 2");
}

TEST_F(Refusal, Inversions) {
  EXPECT_REFUSED(invert(context, matrix(0, 4, 5), b), "invert: a is 4×5, but must be square");
  EXPECT_REFUSED(invert(context, a, matrix(1, 5, 5)), "invert: a is 4×4, but inverse is 5×5");
  EXPECT_REFUSED(invert(context, a, matrix(1, 4, 4, Type::float64)),
                 "invert: a is float, but inverse is double");
  EXPECT_REFUSED(invert(context, matrix(0, 4, 4, Type::float16), matrix(1, 4, 4, Type::float16)),
                 "invert: a is half");
  EXPECT_REFUSED(invert(context, a, a.transposed()), "invert: inverse (from byte 0");
  EXPECT_REFUSED(invert(context, a.batched(2), b.batched(3)), "so a must be a batch of 1 or 3");
  EXPECT_REFUSED(invert_batch(context, a, b.batched(2'000'000'000)), "needs a buffer of");
  EXPECT_REFUSED(enqueue_invert(context, a, b, {.device_reports = buffers[1]}),
                 "invert: device_reports (from byte 0 of its buffer) overlaps inverse");
  const RawBuffer<float> one_report({0, 0, 0});
  EXPECT_REFUSED(enqueue_invert(context, a, b.batched(2), {.device_reports = one_report}),
                 "invert: device_reports");
}

TEST_F(Refusal, FieldsOfAView) {
  EXPECT_REFUSED(gemm(context, 1, View(buffers[0], Type::float32, col_major, 4, 4, 3), b, 0, c),
                 "gemm: a is 4×4 and column-major, so its leading dimension must be at least 4, "
                 "but it is 3");
  EXPECT_REFUSED(fill(context, 0, View(nullptr, Type::float32, row_major, 1, 1)),
                 "fill: a has no buffer");
  EXPECT_REFUSED(set_identity(context, matrix(0, 4, 4, Type{7})),
                 "set_identity: a has the unknown type 7");
  EXPECT_REFUSED(gemm(context, 1, a, b, 0, matrix(2, 4, 4, Type::complex64).conjugated()),
                 "gemm: c is an output, so it cannot be conjugated");
}

TEST_F(Refusal, SizesNeverWrap) {
  constexpr std::size_t half_range = std::size_t{1} << 63;
  const auto spread = [&](std::size_t ld, std::size_t offset) {
    return View(buffers[0], Type::float32, row_major, 3, 3, ld, offset);
  };
  EXPECT_REFUSED(fill(context, 0, spread(3, capacity - 8)),
                 "fill: a (3×3 row-major float, offset 8992) needs a buffer of 9001 elements, but "
                 "its buffer holds 9000");
  EXPECT_REFUSED(fill(context, 0, spread(half_range, 0)), "needs a buffer of over");
  EXPECT_REFUSED(fill(context, 0, spread(3, 0 - std::size_t{2})), "needs a buffer of over");
  EXPECT_REFUSED(fill(context, 0, spread(3, half_range / 2)), "needs a buffer of");
  EXPECT_REFUSED(fill(context, 0, a.batched(3, half_range)), "needs a buffer of over");
  EXPECT_REFUSED(fill(context, 0, spread(half_range, 0).row(2)), "needs a buffer of over");
  EXPECT_REFUSED(fill(context, 0,
                      VectorView<float>(buffers[0], 3, std::numeric_limits<std::ptrdiff_t>::min())),
                 "needs a buffer of over");
  EXPECT_REFUSED(gemm(context, 1, a.batched(std::size_t{1} << 32, 0), b, 0, c),
                 "is too large: kernels index at most 2000000000 rows, columns or matrices");
}

TEST_F(Refusal, TypesScalarsAndBatches) {
  EXPECT_REFUSED(gemm(context, 1, a, matrix(1, 4, 4, Type::float64), 0, c),
                 "gemm: b is double, but c is float. Convert one with copy()");
  EXPECT_REFUSED(gemm(context, Scalar(1, 2), a, b, 0, c),
                 "gemm: alpha is 1+2i, but the matrices are float, so it must be real");
  EXPECT_REFUSED(gemm(context, 1, a, b, 1e39, c), "beta has the part 1e+39, which overflows");
  EXPECT_REFUSED(fill(context, Scalar(0, 1), a), "fill: value is 0+1i");
  EXPECT_REFUSED(fill(context, 70000, matrix(0, 4, 4, Type::float16)),
                 "fill: value is 70000, which overflows a half");
  EXPECT_REFUSED(gemm(context, 1, a.batched(2), b, 0, c.batched(3)),
                 "gemm: c is a batch of 3, so a must be a batch of 1 or 3, but it is one of 2");
}

TEST_F(Refusal, AnOutputThatOverlapsAnInput) {
  const View whole = matrix(0, 8, 8);
  EXPECT_REFUSED(gemm(context, 1, whole.block(0, 0, 4, 4), b, 0, whole.block(3, 3, 4, 4)),
                 "gemm: c (from byte 108 of its buffer) overlaps a (from byte 0)");
  EXPECT_REFUSED(gemm(context, 1, a, b, 0, b), "overlaps b");
  EXPECT_REFUSED(rank1_update(context, 1, x, y, a), "overlaps x");
  EXPECT_REFUSED(copy(context, a, a.transposed()), "overlaps from");
  EXPECT_REFUSED(fill(context, 0, a.batched(2, 15)), "the matrices of its batch overlap");
}

TEST_F(Refusal, FlagsThatForbidTheAccess) {
  const auto with_flags = [&](cl_mem_flags flags, const auto& use) {
    const RawBuffer buffer(values, flags);
    use(MatrixView<float>(buffer, row_major, 4, 4));
  };
  with_flags(CL_MEM_READ_ONLY, [&](const View& view) {
    EXPECT_REFUSED(gemm(context, 1, a, b, 0, view),
                   "gemm: the buffer of c is CL_MEM_READ_ONLY, but a kernel must write it");
  });
  with_flags(CL_MEM_WRITE_ONLY, [&](const View& view) {
    EXPECT_REFUSED(gemm(context, 1, view, b, 0, c), "of a is CL_MEM_WRITE_ONLY");
    EXPECT_REFUSED(gemm(context, 1, a, b, 1, view), "but a kernel must read and write it");
    EXPECT_REFUSED(rank1_update(context, 1, x, y, view), "CL_MEM_WRITE_ONLY");
    EXPECT_REFUSED(invert(context, a, view), "of inverse is CL_MEM_WRITE_ONLY");
    gemm(context, 1, a, b, 0, view).wait();
  });
  for (const cl_mem_flags flags : {CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_WRITE_ONLY}) {
    with_flags(flags, [&](const auto& view) {
      EXPECT_REFUSED(download(context, view), "but the host must read it");
    });
  }
  with_flags(CL_MEM_HOST_READ_ONLY, [&](const auto& view) {
    EXPECT_REFUSED(upload(context, counting<float>(16), view), "but the host must write it");
  });
}

TEST_F(Refusal, ObjectsOfAnotherContextOrKind) {
  const Context other;
  const Matrix<float> foreign(other, 4, 4);
  EXPECT_REFUSED(gemm(context, 1, a, foreign, 0, c),
                 "gemm: the buffer of b belongs to another OpenCL context than the queue");
  const Event foreign_event = upload(other, counting<float>(16), foreign.view());
  EXPECT_REFUSED(fill(context, 0, a, foreign_event),
                 "fill: event 0 of the wait list belongs to another OpenCL context");
  EXPECT_REFUSED(fill(context, 0, a, Event()), "event 0 of the wait list is not valid");
}

TEST_F(Refusal, Images) {
  const cl_image_format format{CL_RGBA, CL_FLOAT};
  cl_image_desc size{};
  size.image_type = CL_MEM_OBJECT_IMAGE2D;
  size.image_width = size.image_height = 4;
  cl_mem image = clCreateImage(context.opencl_context(), 0, &format, &size, nullptr, nullptr);
  if (image == nullptr) GTEST_SKIP() << "this device has no images";
  EXPECT_REFUSED(fill(context, 0, View(image, Type::float32, row_major, 4, 4)),
                 "fill: a is an image, but must be a buffer");
  clReleaseMemObject(image);
}

}  // namespace
}  // namespace cltile::test
