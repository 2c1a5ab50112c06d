#include "tests/formats/reading.hpp"

namespace cltile::formats {
namespace {

std::string market(const std::string& rest) { return "%%MatrixMarket matrix " + rest; }
Table market_rows(const std::string& rest) { return load(market(rest), "m.mtx").rows; }

TEST(MatrixMarket, ReadsArraysByColumns) {
  EXPECT_EQ(market_rows("array real general\n2 3\n1\n2\n3\n4\n5\n.5\n"),
            (Table{{1, 3, 5}, {2, 4, 0.5}}));
  EXPECT_EQ(market_rows("array integer symmetric\n3 3\n1\n2\n3\n4\n5\n6\n"),
            (Table{{1, 2, 3}, {2, 4, 5}, {3, 5, 6}}));
  EXPECT_EQ(market_rows("array real skew-symmetric\n3 3\n1\n2\n3\n"),
            (Table{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}}));
  EXPECT_EQ(market_rows("array complex hermitian\n2 2\n1 0\n2 3\n4 0\n"),
            (Table{{1, {2, -3}}, {{2, 3}, 4}}));
  EXPECT_EQ(market_rows("array complex symmetric\n2 2\n1 5\n2 3\n4 0\n"),
            (Table{{{1, 5}, {2, 3}}, {{2, 3}, 4}}));
}

TEST(MatrixMarket, ReadsCoordinates) {
  EXPECT_EQ(market_rows("coordinate real general\n2 3 2\n2 3 1.2D+03\n1 2 +3.\n"),
            (Table{{0, 3, 0}, {0, 0, 1200}}));
  EXPECT_EQ(market_rows("coordinate pattern symmetric\n2 2 2\n2 1\n1 1\n"),
            (Table{{1, 1}, {1, 0}}));
  EXPECT_EQ(market_rows("coordinate integer skew-symmetric\n2 2 1\n1 2 7\n"),
            (Table{{0, 7}, {-7, 0}}));
  EXPECT_EQ(market_rows("coordinate complex hermitian\n2 2 1\n2 1 1 2\n"),
            (Table{{0, {1, -2}}, {{1, 2}, 0}}));
  EXPECT_EQ(market_rows("coordinate real general\n1 2 0\n"), (Table{{0, 0}}));
}

TEST(MatrixMarket, AddsRepeatedEntriesAndSaysSo) {
  const Loaded loaded = load(market("coordinate real general\n1 1 2\n1 1 2\n1 1 3\n"), "m.mtx");
  EXPECT_EQ(loaded.rows, Table{{5}});
  EXPECT_THAT(loaded.notes, testing::HasSubstr("were added"));
}

TEST(MatrixMarket, IsKnownByItsBannerHoweverItWasSaved) {
  const std::string contents =
      "\xef\xbb\xbf\r\n%%matrixmarket MATRIX Array Real General\r\n% note\r\n\r\n"
      " 1\t2 \r\n\t3\r\n% note\r\n\r\n4";
  for (const char* name : {"M.MTX", "m.txt", "standard input"}) {
    EXPECT_EQ(load(contents, name).rows, (Table{{3, 4}})) << name;
  }
}

TEST(MatrixMarket, NamesTheLineAndCauseOfAFault) {
  const std::string general = market("coordinate real general\n");
  expect_refused({{"1 1\n1\n", 1, "banner"},
                  {market("array quaternion general\n"), 1, "field is \"quaternion\""},
                  {market("array pattern general\n"), 1, "coordinate"},
                  {general, 1, "truncated"},
                  {general + "2 2\n", 2, "rows, columns and entries"},
                  {general + "-2 2 0\n", 2, "size line"},
                  {general + "2 2 1\n3 1 5\n", 3, "row index \"3\" is out of the range 1 to 2"},
                  {general + "2 2 1\n1 0 5\n", 3, "column index"},
                  {general + "2 2 1\n1 1\n", 3, "lacks a value"},
                  {general + "2 2 1\n1 1 1,5\n", 3, "not a number"},
                  {general + "2 2 1\n1 1 5 6\n", 3, "follows a complete entry"},
                  {general + "2 2 2\n1 1 5\n", 3, "1 of the 2 entries"},
                  {general + "2 2 1\n1 1 5\n\n2 2 6\n", 5, "more entries"},
                  {market("array real general\n2 1\n1\n"), 3, "truncated"},
                  {market("array real symmetric\n2 3\n"), 2, "square"},
                  {market("coordinate real symmetric\n2 2 2\n2 1 5\n1 2 5\n"), 4, "one triangle"},
                  {market("coordinate real skew-symmetric\n2 2 1\n1 1 5\n"), 3, "must be zero"},
                  {market("array complex hermitian\n1 1\n1 5\n"), 3, "must be real"}},
                 "m.mtx");
}

TEST(MatrixMarket, RefusesAHugeSizeBeforeAllocating) {
  expect_refused({{market("coordinate real general\n1000000 1000000 0\n"), 2, "too large"},
                  {market("array real general\n4294967296 4294967296\n"), 2, "too large"},
                  {market("array real general\n0 18446744073709551615\n"), 2, "too large"}},
                 "m.mtx", {.max_bytes = 1 << 30});
}

TEST(MatrixMarket, CountsLinesAcrossBlocks) {
  std::string contents = market("array real general\n1 60001\n");
  for (int i = 0; i < 60'000; ++i) contents += fmt::format("{:<70}\n", i);
  expect_refused({{contents + "oops\n", 60'003, "not a number"},
                  {contents + "1\n2\n", 60'004, "more entries"}},
                 "m.mtx");
}

}  // namespace
}  // namespace cltile::formats
