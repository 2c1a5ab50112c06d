#include <cmath>

#include "tests/formats/reading.hpp"
#include "tools/formats/table/values.hpp"

namespace cltile::formats {
namespace {

using testing::HasSubstr;

Table clean_table() { return {{1.5, -2, 30}, {4, 0.25, 1200}}; }

TEST(Table, EverySpellingGivesTheSameMatrix) {
  for (const char* contents : {
           "1.5,-2,30\n4,0.25,1200\n",
           "1.5,-2,30\n4,0.25,1200",
           "```csv\n1.5,-2,30\n4,0.25,1200\n```\n",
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
  expect_refused({{"a,b\n1,\n", 2, "a name but no value"}}, "m.csv");
  EXPECT_EQ(load("a,b\n1,\n", "m.csv", {.table = {.header_lines = 1}}).rows, Table{{1}});
  EXPECT_EQ(load(",0\n0,1.5\n1,4\n").rows, (Table{{1.5}, {4}}));
}

TEST(Table, SkipsLabelsUnderANamedHeader) {
  for (const char* contents : {
           "band,a,b,c\na,1.5,-2,30\nb,4,0.25,1200\n",
           "Title\nion;a;b;c\nK;1,5;-2;30\nNa;4;0,25;1200\n",
           "day\ta\tb\tc\n2024-01-01\t1.5\t-2\t30\n2024-01-02\t4\t0.25\t1200\n",
           "a b c\nx 1.5 -2 30\ny 4 0.25 1200\n",
           "k,a,b,c\n\"x # 1\",1.5,-2,30\n\"% y\",4,0.25,1200\n",
           ",,a,b,c\n1,2,1.5,-2,30\n3,4,4,0.25,1200\n",
           ",x,x,y\n,a,b,c\nk,,,\n0,1.5,-2,30\n1,4,0.25,1200\n",
       }) {
    const Loaded loaded = load(contents);
    EXPECT_EQ(loaded.rows, clean_table()) << contents;
    EXPECT_THAT(loaded.notes, HasSubstr(" the rows"));
  }
  expect_refused({{"a,b,c\noops,2,3\n4,5,6\n", 3, "--label-columns 1"},
                  {"a,b,c\n1kg,2,3\n4kg,5,6\n", 2, "--label-columns 1"},
                  {"k,a,b\nx,2,3\nTotal,2,3\n", 3, "sums up the others"},
                  {"k,a,b\nx,2,3\n% y,5,6\n", 3, "a comment or a row"},
                  {",a,b\n#1,2,3\ny,5,6\n", 2, "a comment or a row"}},
                 "m.csv");
}

TEST(Table, RefusesNumbersThatCouldNameTheColumns) {
  const ReadOptions header{.table = {.header_lines = 1}};
  const ReadOptions no_header{.table = {.header_lines = 0}};
  for (const char* contents :
       {"0,1,2\n1.5,-2,30\n4,0.25,1200\n", "0 1 2\n1.5 -2 30\n4 0.25 1200\n", "0,1\n5,6\n7,8\n",
        "0,1,2\n1,2,3\n4,5,6\n", "0\n1.5\n2.0\n", "\"1\",\"2\"\n1.5,3\n4,5\n"}) {
    expect_refused({{contents, 1, "--header-lines 1"}, {contents, 1, "--header-lines 0"}}, "m.csv");
    EXPECT_EQ(load(contents, "m.csv", header).shape.rows, 2);
    EXPECT_EQ(load(contents, "m.csv", no_header).shape.rows, 3);
  }
  expect_refused({{"Title\n0,1\n2.5,3\n", 2, "--header-lines 2"}}, "m.csv");
  EXPECT_THAT(load("0,1\n1,0\n").notes, HasSubstr("read line 1 as data"));
  for (const char* data : {"0,1\n1,0\n", "0\n1\n", "a,b\n0,1\n2.5,3\n", "0.0,1.0\n2.5,3\n"}) {
    EXPECT_EQ(load(data).shape.rows, 2) << data;
  }
}

TEST(Table, RefusesNumbersThatCouldNameTheRows) {
  const ReadOptions labels{.table = {.label_columns = 1}};
  for (const char* contents :
       {"k,a,b,c\n0,1.5,-2,30\n1,4,0.25,1200\n", "Id,a,b,c\n17,1.5,-2,30\n5,4,0.25,1200\n",
        "a b c\n1 1.5 -2 30\n2 4 0.25 1200\n"}) {
    expect_refused({{contents, 2, "--label-columns 1"}, {contents, 2, "--label-columns 0"}},
                   "m.csv");
    EXPECT_EQ(load(contents, "m.csv", labels).rows, clean_table());
    EXPECT_EQ(load(contents, "m.csv", {.table = {.label_columns = 0}}).shape.cols, 4);
  }
  EXPECT_EQ(load("x,1.5,-2,30\ny,4,0.25,1200\n", "m.csv", labels).rows, clean_table());
}

TEST(Table, EachHintLeadsToTheMatrixWhenAllLabelsAreNumbers) {
  const ReadOptions header{.table = {.header_lines = 1}};
  const ReadOptions labels{.table = {.label_columns = 1}};
  const std::string rows = ",450,550\n450,2,1\n550,1,3\n";
  EXPECT_THAT(refusal("nm" + rows, "m.csv", header), HasSubstr("--label-columns 1"));
  EXPECT_THAT(refusal("nm" + rows, "m.csv", labels), HasSubstr("--header-lines 1"));
  const Table expected{{2, 1}, {1, 3}};
  EXPECT_EQ(load("nm" + rows, "m.csv", {.table = {.header_lines = 1, .label_columns = 1}}).rows,
            expected);
  EXPECT_EQ(load(rows, "m.csv", header).rows, expected);
  EXPECT_EQ(load(rows, "m.csv", labels).rows, expected);
}

TEST(Table, ReadsUtf16AndUtf32) {
  std::u32string text = U"\ufeffa\U0001d465,b\r\n";
  for (int row = 0; row < 6000; ++row) text += U"7,\u22122\r\n";
  std::string utf32;
  for (const char32_t c : text) {
    for (int shift = 24; shift >= 0; shift -= 8) utf32 += static_cast<char>(c >> shift);
  }
  EXPECT_EQ(load(utf32).rows, Table(6000, {7, -2}));
  EXPECT_EQ(load(std::string("\377\3761\0\t\0002\0", 8)).rows, (Table{{1, 2}}));
}

TEST(Table, APairOfUtf16MayCrossBlocksButNotLoseAHalf) {
  const auto big_endian = [](std::u16string_view text) {
    std::string bytes;
    for (const char16_t unit : text)
      bytes += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
    return bytes;
  };
  for (std::u16string text : {u"\ufeff#", u"\ufeff# "}) {
    for (int pair = 0; pair < 40000; ++pair) text += u"\U0001d465";
    EXPECT_EQ(load(big_endian(text + u"\n1,2\n")).rows, (Table{{1, 2}}));
    text.pop_back();
    EXPECT_THAT(refusal(big_endian(text)), HasSubstr("not valid"));
    EXPECT_THAT(refusal(big_endian(text + u"\n1,2\n")), HasSubstr("not valid"));
  }
}

TEST(Underflow, EveryTextFormatCountsValuesTooSmallForDouble) {
  for (const char* contents :
       {"1e-400,0e-400,-0.0,0.01D-400,5e-324\n", "0e1+1e-400i,0e5-0e7j,1e-400j\n",
        "%%MatrixMarket matrix coordinate real general\n3 1 3\n1 1 1e-400\n2 1 0\n3 1 -1e-999\n",
        "# name: a\n# type: complex matrix\n# rows: 1\n# columns: 3\n(0,1e-400) (0,0) 1e-400\n"}) {
    EXPECT_THAT(load(contents).notes, HasSubstr(": 2 of its values are too small")) << contents;
  }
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
                  {"\377\3761\0,"s, 0, "UTF-16"},
                  {"1\0,\0"s, 1, "encoding"},
                  {"# note\n%%MatrixMarket matrix array real general\n1 1\n1\n", 2, "banner"},
                  {"# cltile batch: 2\n1\n2\n3\n", 4, "batch of 2"}},
                 "m.csv");
}

TEST(Table, RefusesAmbiguousSeparators) {
  expect_refused({{"1;2\n1.234,5;2\n", 2, "ambiguous"},
                  {"1,2\n\"1,234.5\",2\n", 2, "ambiguous"},
                  {"1;2\n1 234;2\n", 2, "ambiguous"},
                  {"1;2\n1\u00a0234;2\n", 2, "ambiguous"},
                  {"mass\n1,5\n2,25\n", 2, "--decimal comma"},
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
  const Loaded loaded = load(row + "\r\n" + row, "m.csv", {.table = {.header_lines = 0}});
  ASSERT_EQ(loaded.shape.rows, 2);
  for (int i = 0; i < 20'000; ++i) ASSERT_EQ(loaded.rows[1].at(i), Number(i));
}

}  // namespace
}  // namespace cltile::formats
