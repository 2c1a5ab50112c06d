#include <cmath>

#include "tests/formats/reading.hpp"
#include "tools/formats/values.hpp"

namespace cltile::formats {
namespace {

using testing::HasSubstr;

Table clean_table() { return {{1.5, -2, 30}, {4, 0.25, 1200}}; }

TEST(Table, EverySpellingGivesTheSameMatrix) {
  for (const char* contents : {
           "1.5,-2,30\n4,0.25,1200\n",
           "1.5,-2,30\n4,0.25,1200",
           "\ufeff1.5,-2,30\r\n4,0.25,1200\r\n",
           "1.5,-2,30\r4,0.25,1200\r",
           "1.5,-2,30\r\r\n4,0.25,1200\r\r\n",
           " 1.5 , -2 ,\t30 \n4, 0.25, 1200\t\n",
           "1,5;-2;30\n4;0,25;1200\n",
           "1.5;-2;30\n4;0.25;1200\n",
           "1.5\t-2\t30\n4\t0.25\t1200\n",
           "1,5\t-2\t30\n4\t0,25\t1200\n",
           "   1.5\t  -2\t  30\t\n   4\t 0.25\t 1200\t\n",
           "  1.5   -2 30 \n4 \t0.25  1200\n",
           "1,5 -2 30\n4 0,25 1200\n",
           "\"1.5\",\"-2\",\"30\"\n\"4\",\"0.25\",\"1200\"\n",
           "\"1,5\",-2,30\n4,\"0,25\",1200\n",
           "\"1.5\" \"-2\" \"30\"\n\"4\" \"0.25\" \"1200\"\n",
           "\n# 1,2,3\n1.5,-2,30 # first\n\n  \n% 7\n// 8\n4,0.25,1200\n\n",
           "1.5,-2,30,,\n4,0.25,1200,,\n,,,,\n,,,,\n",
           "1,5;-2;30;\n4;0,25;1200;\n;;;\n",
           "+1.5,-2.,3e1\n+4,.25,1.2D+03\n",
           "15d-1,\u22122,30\u00a0\n4,2.5E-01,1200.000\n",
       }) {
    const Loaded loaded = load(contents, "M.CSV");
    EXPECT_EQ(loaded.rows, clean_table()) << contents;
    EXPECT_EQ(loaded.shape.type, Type::float64);
    EXPECT_THAT(loaded.notes, testing::Not(HasSubstr("skipped")));
  }
}

TEST(Table, SkipsTitlesAndHeadersAndSaysSo) {
  for (const std::string top :
       {"a,b,c", "\"a, 1\",\"b\"\"\",c", "Results", "Run 7 of 2024", "2024 results", "Title,,",
        "b1,b2,b3", "Na,K,Ca", "X.1,X.2,X.3", "-,m,kg", "sep=,", "Gr\xf6\xdf"}) {
    const Loaded loaded = load(top + "\n1.5,-2,30\n4,0.25,1200\n");
    EXPECT_EQ(loaded.rows, clean_table()) << top;
    EXPECT_THAT(loaded.notes, HasSubstr("m.csv: skipped line 1 as a header"));
  }
  const Loaded loaded = load("Run 7\n\nx y z\n1.5 -2 30\n4 0.25 1200\n");
  EXPECT_EQ(loaded.rows, clean_table());
  EXPECT_THAT(loaded.notes, testing::AllOf(HasSubstr("line 1"), HasSubstr("line 3")));
}

TEST(Table, SkipsTheIndexColumnOfPandasAndR) {
  for (const char* contents : {
           ",a,b,c\n0,1.5,-2,30\n1,4,0.25,1200\n",
           ",0,1,2\n0,1.5,-2,30\n1,4,0.25,1200\n",
           ",a,b,c\nfirst row,1.5,-2,30\n\"b, c\",4,0.25,1200\n",
           ",a,b,c,unused\n0,1.5,-2,30,\n1,4,0.25,1200,\n",
           "\t0\t1\t2\n0\t1.5\t-2\t30\n1\t4\t0.25\t1200\n",
           "Title,,,\n,,,\n,a,b,c\n0,1.5,-2,30\n1,4,0.25,1200\n",
           "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,-2,30\n\"2\",4,0.25,1200\n",
           "\"\";\"1\";\"2\";\"3\"\n\"1\";1,5;-2;30\n\"2\";4;0,25;1200\n",
           "\"V1\" \"V2\" \"V3\"\n\"1\" 1.5 -2 30\n\"2\" 4 0.25 1200\n",
       }) {
    const Loaded loaded = load(contents);
    EXPECT_EQ(loaded.rows, clean_table()) << contents;
    EXPECT_THAT(loaded.notes, HasSubstr("skipped the first column"));
  }
  EXPECT_THAT(load("a,b\n1,\n").notes, HasSubstr("a last column that is empty"));
  EXPECT_EQ(load(",0\n0,1.5\n1,4\n").rows, (Table{{1.5}, {4}}));
}

TEST(Table, KeepsARowOfNumbersUnlessToldItIsAHeader) {
  const std::string contents = "0,1,2\n1.5,-2,30\n4,0.25,1200\n";
  EXPECT_EQ(load(contents).shape.rows, 3);
  EXPECT_THAT(load(contents).notes, HasSubstr("--header-lines 1"));
  const ReadOptions one_header{.table = {.header_lines = 1}};
  EXPECT_EQ(load(contents, "m.csv", one_header).rows, clean_table());
  EXPECT_EQ(load(",450,550,650\n450,1.5,-2,30\n550,4,0.25,1200\n", "m.csv", one_header).rows,
            clean_table());
}

TEST(Table, NeverDropsARowThatCouldBeData) {
  expect_refused({{"1,x,3\n4,5,6\n", 1, "column 2: \"x\" is not a number"},
                  {"x,2,3\n4,5,6\n", 1, "--header-lines 1"},
                  {"1 2 oops\n4 5\n", 1, "not a number"},
                  {"1,oops\n4,5,6\n", 1, "not a number"},
                  {"a,b\n1,2x\n4,5\n", 2, "not a number"},
                  {",2,3\n4,5,6\n", 1, "column 1: the cell is empty"},
                  {"NA,NA\n4,5\n", 1, "not a number"},
                  {"NA,NA,\n4,5,6\n", 1, "not a number"},
                  {"1kg,2kg\n4,5\n", 1, "not a number"},
                  {"#N/A,2\n4,5\n", 1, "not a number"},
                  {"1,2\n#DIV/0!,5\n", 2, "not a number"},
                  {"1.5x\n2\n", 1, "not a number"},
                  {"l.5\n2\n", 1, "not a number"},
                  {"1,2\nTotal,\n", 2, "not a number"}},
                 "m.csv");
}

TEST(Table, ReadsComplexNumbersAsMatlabAndNumpyWriteThem) {
  const Table expected{{3, {1, 2}}, {{0, -4}, {-1.5, -0.002}}};
  for (const char* contents :
       {"3,1+2i\n-4i,-1.5-0.002i\n", "3+0i 1 + 2i\n0 - 4i  -1.5 - 2e-3i\n",
        " (3.0e+00+0.0e+00j)  (1+2j)\n (0-4j)  (-1.5+-2.0e-03j)\n", "3;1+2i\n-4i;-1,5-0,002i\n"}) {
    EXPECT_EQ(load(contents).rows, expected) << contents;
  }
  EXPECT_EQ(load("1+0j").shape.type, Type::complex128);
  EXPECT_EQ(load("1+2j", "m.txt", {.type = Type::float32}).shape.type, Type::complex64);
  const Number special = load("NaN-Infi").rows[0][0];
  EXPECT_TRUE(std::isnan(special.real()));
  EXPECT_EQ(special.imag(), -INFINITY);
}

TEST(Table, NamesTheLineAndCauseOfAFault) {
  using std::string_literals::operator""s;
  expect_refused({{"1,2\n\n3\n", 3, "ragged"},
                  {"1 2\n3 4 5\n", 2, "it has 3 cells, but line 1 has 2"},
                  {"1,2,3\n4,,6\n", 2, "column 2: the cell is empty"},
                  {"1\t\t3\n4\t\t6\n", 1, "column 2: the cell is empty"},
                  {"1,2\n3,\n", 2, "empty cell"},
                  {",a\n0,\n", 2, "column 2: the cell is empty"},
                  {"1,2\n,\n3,4\n", 2, "every cell of this row is empty"},
                  {"1,2\n3,4O\n", 2, "\"4O\" is not a number"},
                  {"1,2\n3,1e\n", 2, "not a number"},
                  {"1,2\n3,+-4\n", 2, "not a number"},
                  {"1,2\n3,(4)\n", 2, "not a number"},
                  {"1,2\n3,\"4\n", 2, "not a number"},
                  {"1 2\r3 4\n", 1, "not a number"},
                  {"1,2\n3,\x1b[2J\n", 2, "\\x1b[2J"},
                  {"1,2\n3,1e999\n", 2, "too large for a double"},
                  {"", 1, "empty"},
                  {"\n# nothing\n", 1, "empty"},
                  {"a,b\n", 1, "no row of numbers"},
                  {"\377\3761\0,\0"s, 1, "UTF-16"},
                  {"1\0,\0"s, 1, "encoding"},
                  {"# note\n%%MatrixMarket matrix array real general\n1 1\n1\n", 2, "banner"},
                  {"# cltile batch: 2\n1\n2\n3\n", 4, "batch of 2"}},
                 "m.csv");
}

TEST(Table, RefusesAmbiguousSeparators) {
  expect_refused({{"1;2\n1.234,5;2\n", 2, "ambiguous"},
                  {"1,2\n\"1,234.5\",2\n", 2, "ambiguous"},
                  {"1;2\n1 234;2\n", 2, "ambiguous"},
                  {"1,5;2\n3.5;4\n", 2, "ambiguous"},
                  {"1,2\n\"1,234\",5\n", 2, "--decimal comma"},
                  {"1,234\t5\n", 1, "--decimal comma"},
                  {"1.234;5\n", 1, "--decimal point"},
                  {"1,25\n2,05\n", 2, "ambiguous"}},
                 "m.csv");
}

TEST(Table, OtherNumbersOrAnOptionSettleTheDecimalMark) {
  const ReadOptions comma{.table = {.decimal_mark = ','}};
  const ReadOptions point{.table = {.decimal_mark = '.'}};
  EXPECT_EQ(load("1,234;5\n").rows, (Table{{1.234, 5}}));
  EXPECT_EQ(load("1,234\t0,5\n").rows, (Table{{1.234, 0.5}}));
  EXPECT_EQ(load("1,25\n2,05\n", "m.csv", comma).rows, (Table{{1.25}, {2.05}}));
  EXPECT_EQ(load("1,25\n2,05\n", "m.csv", point).rows, (Table{{1, 25}, {2, 5}}));
  EXPECT_EQ(load("1.234;5\n", "m.csv", point).rows, (Table{{1.234, 5}}));
  expect_refused({{"1.234;5\n", 1, "has a point"}}, "m.csv", comma);
}

TEST(Table, ANarrowerTypeNeverChangesAValueSilently) {
  EXPECT_THAT(refusal("1,2\n3e39,4\n", "m.csv", {.type = Type::float32}),
              HasSubstr("3e+39 in row 2, column 1 is too large for float"));
  EXPECT_THAT(refusal("65520", "m.csv", {.type = Type::float16}), HasSubstr("too large for half"));
  EXPECT_EQ(load("65519", "m.csv", {.type = Type::float16}).rows, Table{{65504}});
  EXPECT_EQ(load("inf", "m.csv", {.type = Type::float32}).rows, Table{{INFINITY}});
  EXPECT_THAT(load("1e-60", "m.csv", {.type = Type::float32}).notes, HasSubstr("became zero"));
}

TEST(Table, StopsAtTheRowThatPassesTheMemoryLimit) {
  expect_refused({{"1,2\n3,4\n5,6\n7,8\n", 3, "too large"}}, "m.csv", {.max_bytes = 32});
}

TEST(Values, KeepsItsOrderAcrossBlocks) {
  constexpr std::size_t count = 4'300'000;
  Values values;
  for (std::size_t i = 0; i < count; ++i) values.push_back(static_cast<double>(i));
  std::size_t in_place = 0;
  for (std::size_t i = 0; i < values.size(); ++i) in_place += values[i] == static_cast<double>(i);
  EXPECT_EQ(in_place, count);
}

TEST(Table, ReadsLinesLongerThanABlock) {
  std::string row;
  for (int i = 0; i < 20'000; ++i) row += fmt::format("{:>70},", i);
  const Loaded loaded = load(row + "\r\n" + row);
  ASSERT_EQ(loaded.shape.rows, 2);
  for (int i = 0; i < 20'000; ++i) ASSERT_EQ(loaded.rows[1].at(i), Number(i));
}

}  // namespace
}  // namespace cltile::formats
