#include "tests/formats/reading.hpp"
#include "tests/formats/scratch_folder.hpp"
#include "tools/formats/write.hpp"

namespace cltile::formats {
namespace {

std::string with_labels_of(const Labels& labels, const std::string& name = "m.csv") {
  const test::ScratchFolder folder;
  double elements[] = {1, 2, 3, 4};
  write_file(folder.path(name), {{Type::float64, row_major, 2, 2}, elements}, labels);
  return folder.read(name);
}

TEST(Labels, AreReadBackWhateverTheyHold) {
  for (const std::vector<std::string>& names :
       std::vector<std::vector<std::string>>{{"red", "near infrared"},
                                             {"450", "550"},
                                             {"0", "1"},
                                             {"nan", "NA"},
                                             {"a, \"b\"", "c;d"},
                                             {"# x # y", "% z"},
                                             {"größe", "1,5"}}) {
    for (const char* file : {"m.csv", "m.tsv", "m.csv.gz"}) {
      Labels read;
      const std::string text = with_labels_of({"band", names, names}, file);
      EXPECT_EQ(load(text, file, {.labels = &read}).rows, (Table{{1, 2}, {3, 4}})) << text;
      EXPECT_EQ(read.rows, names);
      EXPECT_EQ(read.cols, names);
    }
  }
}

TEST(Labels, NeverStartAFormula) {
  EXPECT_EQ(with_labels_of({"=corner", {"=1+1", "@SUM(A1)"}, {"+a;=b", "-c-d"}}),
            "\"\",\"'+a;'=b\",\"'-c-d\"\n\"'=1+1\",1,2\n\"'@SUM(A1)\",3,4\n");
}

TEST(Labels, GoOnlyIntoCsvAndTsv) {
  EXPECT_EQ(with_labels_of({"", {"a", "b"}, {"c", "d"}}, "m.txt"), "1 2\n3 4\n");
}

}  // namespace
}  // namespace cltile::formats
