// Views and their overlap, against lists of the places that they cover.
#include <set>

#include "host/core/footprint.hpp"
#include "tests/core/random_views.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/raw_buffer.hpp"

namespace cltile::test {
namespace {

std::vector<std::size_t> places_in_block(const View& parent, std::size_t row, std::size_t col,
                                         std::size_t rows, std::size_t cols) {
  const std::vector<std::size_t> all = places_of(parent);
  std::vector<std::size_t> inside;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const std::size_t i = index / parent.cols() % parent.rows();
    const std::size_t j = index % parent.cols();
    if (i >= row && i < row + rows && j >= col && j < col + cols) inside.push_back(all[index]);
  }
  return inside;
}

TEST(Views, PartsCoverTheElementsThatTheyName) {
  Random random(6);
  for (int round = 0; round < 2000; ++round) {
    const View view = random_view(random, nullptr, Type::complex64);
    SCOPED_TRACE(describe(view));
    const std::size_t row = random() % view.rows();
    const std::size_t col = random() % view.cols();
    const std::size_t rows = random() % (view.rows() - row + 1);
    const std::size_t cols = random() % (view.cols() - col + 1);
    ASSERT_EQ(places_of(view.block(row, col, rows, cols)),
              places_in_block(view, row, col, rows, cols));
    ASSERT_EQ(places_of(view.row(row)), places_in_block(view, row, 0, 1, view.cols()));
    ASSERT_EQ(places_of(view.column(col)), places_in_block(view, 0, col, view.rows(), 1));
    ASSERT_EQ(places_of(view.transposed()), places_of(view, col_major));
    ASSERT_EQ(places_of(view.item(view.batch() - 1)).back(), places_of(view).back());
    ASSERT_EQ(view.row(row).is_conjugated(), view.is_conjugated());
    ASSERT_NE(view.adjoint().is_conjugated(), view.is_conjugated());
    ASSERT_EQ(ops::elements_needed(view), std::ranges::max(places_of(view)) + 1);
  }
}

TEST(Views, ASegmentOfAReversedVectorCountsFromItsFirstElement) {
  const RawBuffer<float> buffer(counting<float>(9));
  const VectorView<float> segment = VectorView<float>(buffer, 5, -2).segment(1, 2);
  EXPECT_EQ(segment.inc(), -2);
  EXPECT_THAT(download(shared_context(), segment), testing::ElementsAre(7, 5));
  EXPECT_REFUSED(segment.c_matrix(), "runs backwards");
}

TEST(Views, APartMustLieInsideItsParentEvenIfItFitsTheBuffer) {
  const MatrixView<float> a(nullptr, col_major, 10, 10);
  constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
  EXPECT_EQ(a.block(5, 0, 5, 5).offset(), 5);
  EXPECT_TRUE(a.block(10, 10, 0, 0).empty());
  EXPECT_REFUSED(a.block(7, 0, 5, 5),
                 "block: a 5×5 block at (7, 0) reaches outside its 10×10 parent");
  EXPECT_REFUSED(a.block(2, 0, most, 1), "reaches outside");
  EXPECT_REFUSED(a.row(10), "reaches outside");
  EXPECT_REFUSED(a.column(10), "reaches outside");
  EXPECT_REFUSED(a.batched(3).item(3), "item: a batch of 3 has no item 3");
  EXPECT_REFUSED(MatrixView<double>{View(a)}, "a view of float cannot serve as one of double");
}

TEST(Views, DescriptionsShowOnlyWhatIsUnusual) {
  EXPECT_EQ(describe(MatrixView<float>(nullptr, row_major, 9, 6)), "9×6 row-major float");
  EXPECT_EQ(describe(View(nullptr, Type::complex64, col_major, 2, 3, 4, 5).batched(2).conjugated()),
            "2×3 column-major complex-float, ld 4, offset 5, batch 2 with stride 12, conjugated");
  EXPECT_EQ(describe(VectorView<Half>(nullptr, 7, -3)), "half vector of 7, inc -3");
}

std::set<std::size_t> bytes_of(const View& view, std::size_t origin) {
  std::set<std::size_t> bytes;
  const std::size_t size = size_of(view.type());
  for (const std::size_t place : places_of(view)) {
    for (std::size_t byte = 0; byte < size; byte += 2) bytes.insert(origin + place * size + byte);
  }
  return bytes;
}

std::size_t stride_count(const ops::Footprint& first, const ops::Footprint& second) {
  std::set<plan::Count> strides;
  for (const auto& repeat : {first.lines, first.items, second.lines, second.items}) {
    if (repeat.count > 1 && repeat.stride != 0) strides.insert(repeat.stride);
  }
  return strides.size();
}

TEST(Overlap, IsNeverMissedAndIsExactUpToTwoStrides) {
  Random random(8);
  const RawBuffer<float> root({0});
  int interleaved = 0;
  for (int round = 0; round < 20000; ++round) {
    const View first = random_view(random, nullptr, Type::float32);
    const View second = random_view(random, nullptr, round % 4 == 0 ? Type::float16 : first.type());
    const std::size_t origin = round % 3 * 8;
    const std::set<std::size_t> one = bytes_of(first, 0);
    const std::set<std::size_t> other = bytes_of(second, origin);
    const bool meet = std::ranges::any_of(one, [&](auto byte) { return other.contains(byte); });
    const bool ranges_meet = *one.begin() <= *other.rbegin() && *other.begin() <= *one.rbegin();
    const ops::Footprint here = ops::footprint_of(first, root.get(), 0);
    const ops::Footprint there = ops::footprint_of(second, root.get(), origin);

    const bool is_exact = stride_count(here, there) <= 2;
    ASSERT_EQ(ops::overlap(here, there), is_exact ? meet : ranges_meet)
        << describe(first) << " and " << describe(second) << " from byte " << origin;
    ASSERT_EQ(ops::overlaps_itself(here), has_repeats(places_of(first))) << describe(first);
    interleaved += is_exact && ranges_meet && !meet ? 1 : 0;
  }
  EXPECT_GT(interleaved, 500);
}

}  // namespace
}  // namespace cltile::test
