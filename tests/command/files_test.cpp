#include "tests/command/process.hpp"

namespace cltile::test {
namespace {

using Files = CommandTest;

TEST_F(Files, EachFileMayHaveItsOwnHeaderAndLabels) {
  folder.write("pandas.csv", "k,0,1\n7,2.5,1\n9,1,3\n");
  folder.write("plain.csv", "2.5,1\n1,3\n");
  output_of("cltile compare pandas.csv plain.csv --header-lines 1,0 --label-columns 1,0");
}

TEST_F(Files, AChosenMatrixNeverReplacesItsFile) {
  const std::string both = "# name: a\n# type: scalar\n1\n# name: b\n# type: scalar\n2\n";
  folder.write("both.txt", both);
  EXPECT_EQ(output_of("cat both.txt | cltile print /dev/stdin:b"), "2\n");
  expect_failure("cltile print both.txt:b -o ./both.txt", 2, "would replace all of both.txt");
  EXPECT_EQ(folder.read("both.txt"), both);
}

}  // namespace
}  // namespace cltile::test
