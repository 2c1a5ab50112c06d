#include <cmath>

#include "tests/formats/reading.hpp"

namespace cltile::formats {
namespace {

/// A variable as Octave saves it. In `text`, which starts with the type, | ends a line.
std::string variable(const std::string& name, std::string text) {
  std::ranges::replace(text, '|', '\n');
  return "# name: " + name + "\n# type: " + text + "\n\n\n";
}

TEST(Octave, ReadsEveryNumericType) {
  struct Case {
    std::string text;
    Table rows;
    Type type = Type::float64;
  };
  const Number i(0, 1);
  for (const Case& saved : std::vector<Case>{
           {"matrix|# rows: 2|# columns: 3| 1.5 -2 30| 4 0 Inf", {{1.5, -2, 30}, {4, 0, INFINITY}}},
           {"global matrix|# rows: 2|# columns: 2| 0 1| 2.5 3", {{0, 1}, {2.5, 3}}},
           {"matrix|# rows: 0|# columns: 3", {}},
           {"scalar|2.5", {{2.5}}},
           {"bool|1", {{1}}},
           {"int8 scalar|-3", {{-3}}},
           {"float scalar|0.10000000149011612", {{0.1F}}, Type::float32},
           {"complex scalar|(1,-2)", {{1.0 - 2.0 * i}}, Type::complex128},
           {"complex matrix|# rows: 1|# columns: 2| (0,1) (3,0)", {{i, 3}}, Type::complex128},
           {"float complex matrix|# rows: 1|# columns: 1| (0,1)", {{i}}, Type::complex64},
           {"bool matrix|# rows: 2|# columns: 2| 1 1| 0 0", {{1, 1}, {0, 0}}},
           {"int32 matrix|# ndims: 2| 2 3| 1| 4| 2| 5| 3| 6", {{1, 2, 3}, {4, 5, 6}}},
           {"matrix|# ndims: 3| 1 2 2| 1| 2| 3| 4", {{1, 2}, {3, 4}}},
           {"sparse matrix|# nnz: 3|# rows: 2|# columns: 3|1 1 1|1 3 2|2 3 3",
            {{1, 0, 2}, {0, 0, 3}}},
           {"sparse bool matrix|# nnz: 1|# rows: 1|# columns: 2|1 2 1", {{0, 1}}},
           {"sparse complex matrix|# nnz: 1|# rows: 1|# columns: 2|1 2 (0,1)",
            {{0, i}},
            Type::complex128},
           {"diagonal matrix|# rows: 2|# columns: 3|2|5", {{2, 0, 0}, {0, 5, 0}}},
           {"float complex diagonal matrix|# rows: 2|# columns: 2|(0,1)|(2,0)",
            {{i, 0}, {0, 2}},
            Type::complex64},
           {"permutation matrix|# size: 3|# orient: c|3|1|2", {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}},
           {"permutation matrix|# size: 3|# orient: r|3|1|2", {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}},
           {"double_range|# base, limit, increment|0 0.3 0.1", {{0, 0.1, 0.2, 0.3}}},
           {"range|# base, limit, increment|5 0 -2", {{5, 3, 1}}},
           {"range|# base, length, increment|7 2 0", {{7, 7}}},
           {"lazy_index|# name: index_value|# type: scalar|3", {{3}}}}) {
    const Loaded loaded = load("# Created by Octave 7.3.0\n" + variable("a", saved.text), "m.mat");
    EXPECT_EQ(loaded.rows, saved.rows) << saved.text;
    EXPECT_EQ(loaded.shape.type, saved.type) << saved.text;
    EXPECT_EQ(loaded.notes, "");
  }
  EXPECT_TRUE(std::isnan(load(variable("a", "scalar|NA")).rows.at(0).at(0).real()));
  EXPECT_EQ(load(variable("a", "matrix|# ndims: 3| 1 1 2| 1| 2")).shape.batch, 2);
}

std::string things_that_are_no_matrix() {
  return variable("text", "string|# elements: 1|# length: 28|a|# name: x|# type: scalar|9") +
         variable("list", "cell|# rows: 1|# columns: 1|" + variable("<cell-element>", "scalar|8")) +
         variable("f", "function handle|@<anonymous>|@(x) x + z|# length: 1|" +
                           variable("z", "scalar|7")) +
         variable("g", "function handle|# subtype: simple|sin");
}

TEST(Octave, SeveralMatricesNeedAName) {
  const std::string file =
      variable("a", "scalar|1") + things_that_are_no_matrix() +
      variable("s", "scalar struct|# ndims: 2| 1 1|# length: 1|" + variable("a", "scalar|2")) +
      variable("b", "scalar|3");
  EXPECT_EQ(refusal(file, "m.txt"),
            "m.txt: the file holds 3 matrices: a, s.a, b; name one, as in m.txt:a");
  EXPECT_EQ(load(file, "m.txt:a").rows, Table{{1}});
  EXPECT_EQ(load(file, "m.txt:s.a").rows, Table{{2}});
  EXPECT_EQ(load(file, "m.txt:b").rows, Table{{3}});
  EXPECT_THAT(refusal(file, "m.txt:z"),
              testing::HasSubstr("nothing is named z; the file's matrices are: a, s.a, b"));
  EXPECT_THAT(refusal(file, "m.txt:list"), testing::HasSubstr("list is a cell, not a matrix"));
  EXPECT_THAT(refusal(file + file, "m.txt:b"), testing::HasSubstr("2 matrices named b"));
}

TEST(Octave, TheOnlyMatrixNeedsNoName) {
  const Loaded loaded = load(things_that_are_no_matrix() + variable("a", "scalar|1"));
  EXPECT_EQ(loaded.rows, Table{{1}});
  EXPECT_THAT(loaded.notes, testing::HasSubstr("read a, its only matrix"));
  EXPECT_EQ(load("# name: trial\n# type: measured\n1,2\n").rows, (Table{{1, 2}}));
}

TEST(Octave, NamesTheCauseOfAFault) {
  const std::string sparse = "sparse matrix|# nnz: 2|# rows: 2|# columns: 2|1 1 5|";
  expect_refused(
      {{things_that_are_no_matrix(), 0, "no matrix, only text (string), list (cell), f (function"},
       {"# Created by Octave\n" + variable("a", "quaternion|1"), 0, "only a (quaternion)"},
       {variable("a", "matrix|# rows: 1|# columns: 2| 1"), 7, "truncated"},
       {variable("a", "matrix|# rows: 1|# columns: 1| 1| 2"), 6, "\"2\" follows"},
       {variable("a", "matrix|# rows: 1| 1"), 4, "# columns:"},
       {variable("a", "scalar|(1,2)"), 3, "not a number"},
       {variable("a", "matrix|# ndims: 4| 1 2 1 2| 1| 1| 1| 1"), 0, "4 dimensions"},
       {variable("a", sparse + "3 1 5"), 7, "out of the range 1 to 2"},
       {variable("a", sparse + "1 1 5"), 7, "twice"},
       {variable("a", "range|0 Inf 1"), 3, "no finite length"},
       {variable("a", "range|0 1e15 1"), 3, "too large"},
       {variable("a", "diagonal matrix|# rows: 100000|# columns: 100000"), 4, "too large"},
       {"1 2\n" + variable("a", "matrix|# rows: 1|# columns: 2| 3 4"), 3, "Octave"},
       {"# type: diagonal matrix\n# rows: 2\n# columns: 2\n1\n2\n", 1, "Octave"}},
      "m.txt", {.max_bytes = 1 << 20});
}

}  // namespace
}  // namespace cltile::formats
