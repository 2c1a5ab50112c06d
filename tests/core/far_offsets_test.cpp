// Addresses past 2³² bytes and 2³¹ elements. Pages that nothing touches cost no memory.
#include "tests/support/errors.hpp"
#include "tests/support/raw_buffer.hpp"

namespace cltile::test {
namespace {

// Three 2×2 matrices lie at `offset`, with `ld` between their rows. Where the device has no buffer
// that large, the owning type must say so.
template <class T>
void expect_right_at(std::size_t offset, std::size_t ld) {
  const Context& context = shared_context();
  const std::size_t size = offset + ld + 6;
  if (size * sizeof(T) > context.facts().max_allocation) {
    EXPECT_ERROR(Vector<T>(context, size), OutOfMemory, "the largest buffer");
    return;
  }
  const Vector<T> memory(context, size);
  const auto at = [&](std::size_t index) {
    return MatrixView<T>(memory.buffer(), row_major, 2, 2, ld, offset + 2 * index);
  };
  const auto expect = [&](const View& view, const std::vector<double>& expected) {
    std::vector<double> actual;
    for (const T element : download(context, MatrixView<T>(view))) {
      actual.push_back(Scalar(element).re);
    }
    EXPECT_THAT(actual, testing::Pointwise(testing::DoubleNear(1e-5), expected)) << describe(view);
  };
  upload(context, counting<T>(4), at(0));
  copy(context, at(0).transposed(), at(1));
  gemm(context, 1, at(0), at(1), 0, at(2));
  expect(at(2), {5, 11, 11, 25});
  rank1_update(context, 1, at(0).column(0), at(1).row(1), at(2));
  expect(at(2), {7, 15, 17, 37});
  if (type_of<T> != Type::float16) {
    invert(context, at(0), at(2));
    expect(at(2), {-2, 1, 1.5, -0.5});
  }
  const MatrixView<T> rows_as_a_batch = at(2).block(0, 0, 1, 2).batched(2, ld);
  set_identity(context, rows_as_a_batch);
  expect(at(2), {1, 0, 1, 0});

  // Upload and download could agree on a wrong place, so this read does not go through them.
  T last{};
  clEnqueueReadBuffer(context.queue(), memory.buffer(), CL_TRUE, (offset + ld + 1) * sizeof(T),
                      sizeof(T), &last, 0, nullptr, nullptr);
  EXPECT_EQ(Scalar(last), 4);
}

constexpr std::size_t past_32_bits_of_floats = (std::size_t{1} << 30) + 3;
constexpr std::size_t past_31_bits = (std::size_t{1} << 31) + 3;

TEST(FarAddresses, AnOffsetPast32BitsOfBytes) { expect_right_at<float>(past_32_bits_of_floats, 8); }
TEST(FarAddresses, AStridePast32BitsOfBytes) { expect_right_at<float>(1, past_32_bits_of_floats); }
TEST(FarAddresses, AnOffsetPast31BitsOfElements) { expect_right_at<Half>(past_31_bits, 8); }
TEST(FarAddresses, AStridePast31BitsOfElements) { expect_right_at<Half>(1, past_31_bits); }

}  // namespace
}  // namespace cltile::test
