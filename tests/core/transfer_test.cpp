// upload, download, map and the owning types.
#include "tests/core/random_views.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/raw_buffer.hpp"

namespace cltile::test {
namespace {

using testing::ElementsAre;
using Pair = std::complex<double>;

std::vector<Pair> distinct_pairs(std::size_t count, double imaginary) {
  std::vector<Pair> values = counting<Pair>(count);
  for (Pair& value : values) value.imag(imaginary * value.real());
  return values;
}

TEST(Transfer, EdgeDownloadsAnyViewInEitherHostLayout) {
  Random random(4);
  const std::vector<Pair> stored = distinct_pairs(random_view_reach, 2);
  const RawBuffer buffer(stored);
  for (int round = 0; round < 300; ++round) {
    const MatrixView<Pair> view(random_view(random, buffer.get(), Type::complex128));
    const Layout layout = round % 2 == 0 ? row_major : col_major;
    std::vector<Pair> expected;
    for (const std::size_t place : places_of(view, layout)) {
      expected.push_back(view.is_conjugated() ? conj(stored[place]) : stored[place]);
    }
    ASSERT_EQ(download(shared_context(), view, layout), expected) << describe(view);
  }
}

TEST(Transfer, EdgeUploadsToAnyViewThatDoesNotOverlapItself) {
  Random random(5);
  std::vector<Pair> expected = distinct_pairs(random_view_reach, 2);
  const RawBuffer buffer(expected);
  for (int round = 0; round < 300; ++round) {
    const MatrixView<Pair> view(random_view(random, buffer.get(), Type::complex128));
    const Layout layout = round % 2 == 0 ? row_major : col_major;
    const std::vector<std::size_t> places = places_of(view, layout);
    const std::vector<Pair> host = distinct_pairs(places.size(), 3 + round);
    if (has_repeats(places)) {
      EXPECT_REFUSED(upload(shared_context(), host, view, layout), "its batch overlap");
    } else {
      upload(shared_context(), host, view, layout);
      for (std::size_t i = 0; i < places.size(); ++i) {
        expected[places[i]] = view.is_conjugated() ? conj(host[i]) : host[i];
      }
    }
    ASSERT_EQ(buffer.read(), expected) << describe(view);
  }
}

TEST(Transfer, TransposesMatricesOfManyLinesInEveryType) {
  for (const Type type : all_types) {
    visit_type(type, [&]<class T>(T) {
      const Matrix<T> a(shared_context(), 37, 21, col_major, 2);
      a.upload(counting<T>(a.element_count()), row_major);
      const std::vector<T> columns = a.download();
      const std::vector<std::size_t> places = places_of(a, row_major);
      for (std::size_t i = 0; i < places.size(); ++i) ASSERT_EQ(Scalar(columns[places[i]]), i + 1);
    });
  }
}

constexpr std::size_t large_view_reach = 6000;

void expect_large_views_to_move(const RawBuffer<Pair>& whole, cl_mem buffer, std::size_t origin) {
  const std::vector<MatrixView<Pair>> views{
      VectorView<Pair>(buffer, 1100, 2, 5),
      VectorView<Pair>(buffer, 1100, -5, large_view_reach - 1 - 1099 * 5).conjugated(),
      VectorView<Pair>(buffer, 600, -2, 1).batched(3, 1300),
      {buffer, row_major, 70, 67},
      MatrixView<Pair>(buffer, col_major, 70, 67, 71, 3).conjugated(),
      MatrixView<Pair>(buffer, row_major, 300, 2, 7, 9).batched(2, 3)};
  std::vector<Pair> expected = whole.read();
  for (const MatrixView<Pair>& view : views) {
    for (const Layout layout : {row_major, col_major}) {
      const std::vector<std::size_t> places = places_of(view, layout);
      const std::vector<Pair> values = distinct_pairs(places.size(), layout == row_major ? 3 : 4);
      std::vector<Pair> host = values;
      upload(shared_context(), host, view, layout);
      std::ranges::fill(host, Pair());
      for (std::size_t i = 0; i < places.size(); ++i) {
        expected[origin + places[i]] = view.is_conjugated() ? conj(values[i]) : values[i];
      }
      ASSERT_EQ(whole.read(), expected) << describe(view);
      ASSERT_EQ(download(shared_context(), view, layout), values) << describe(view);
    }
  }
}

// A buffer's flags decide how a CPU moves a large view.
TEST(Transfer, EdgeLargeViewsMoveWithoutTouchingTheirGaps) {
  for (const cl_mem_flags flags : {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY}) {
    const RawBuffer whole(distinct_pairs(large_view_reach, 2), flags);
    expect_large_views_to_move(whole, whole.get(), 0);
  }
}

TEST(Transfer, LargeViewsOfASubBufferMoveWithinIt) {
  const std::size_t origin = 1024;
  const RawBuffer whole(distinct_pairs(origin + large_view_reach, 2));
  const cl_buffer_region region{origin * sizeof(Pair), large_view_reach * sizeof(Pair)};
  const std::shared_ptr<_cl_mem> part(
      clCreateSubBuffer(whole.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr),
      clReleaseMemObject);
  expect_large_views_to_move(whole, part.get(), origin);
}

TEST(Transfer, ReadsLongStridedVectorsWhereKernelsMayNot) {
  const RawBuffer buffer(counting<float>(6000), CL_MEM_WRITE_ONLY);
  for (const std::ptrdiff_t inc : {2, -3, 4, 5}) {
    const VectorView<float> view(buffer.get(), 1100, inc, 6000 - 1 - 1099 * std::abs(inc));
    std::vector<float> expected;
    for (const std::size_t place : places_of(view))
      expected.push_back(static_cast<float>(place + 1));
    EXPECT_EQ(download(shared_context(), view), expected) << describe(view);
  }
}

TEST(Transfer, NeedsNoKernelAccess) {
  const RawBuffer<float> constant({0, 0}, CL_MEM_READ_ONLY);
  upload(shared_context(), counting<float>(2), VectorView<float>(constant, 2, -1));
  EXPECT_THAT(constant.read(), ElementsAre(2, 1));
  const RawBuffer<float> result({3, 4}, CL_MEM_WRITE_ONLY);
  EXPECT_THAT(download(shared_context(), VectorView<float>(result, 2, -1)), ElementsAre(4, 3));
}

TEST(Owner, EdgeAMappingSeesEarlierCallsAndLaterCallsSeeIt) {
  const Matrix<float> a(shared_context(), 2, 3, col_major);
  set_identity(shared_context(), a);
  {
    const Mapping<float> mapped = a.map();
    EXPECT_THAT(std::vector(mapped.begin(), mapped.end()), ElementsAre(1, 0, 0, 1, 0, 0));
    mapped[4] = 9;
  }
  EXPECT_THAT(a.download(row_major), ElementsAre(1, 0, 9, 0, 1, 0));
}

TEST(Owner, AMappingOutlivesItsMatrixAndContext) {
  const Mapping<float> mapped = [] {
    const Vector<float> x(Context(shared_context().queue()), 2);
    x.upload({5, 6});
    return x.map();
  }();
  EXPECT_THAT(std::vector(mapped.begin(), mapped.end()), ElementsAre(5, 6));
}

TEST(Owner, MovingKeepsTheBuffer) {
  Matrix<float> first(shared_context(), 1, 2);
  first.upload({1, 2});
  Matrix<float> second(shared_context(), 5, 5);
  second = std::move(first);
  EXPECT_THAT(second.download(), ElementsAre(1, 2));
}

TEST(Owner, EmptyOnesTransferNothing) {
  const Matrix<float> a(shared_context(), 0, 3);
  a.upload(std::span<const float>());
  EXPECT_TRUE(a.download(col_major).empty());
  EXPECT_EQ(a.map().size(), 0);
}

TEST(Owner, ASizeThatWrapsIsOutOfMemory) {
  constexpr std::size_t side = std::size_t{1} << 32;
  EXPECT_ERROR(Matrix<float>(shared_context(), side, side), OutOfMemory,
               "1 4294967296×4294967296 float matrix needs more than the");
}

}  // namespace
}  // namespace cltile::test
