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

TEST_F(Files, AnInverseHasTheColumnsLabelsOnItsRows) {
  folder.write("a.csv", "site,x,y\np,1,2\nq,0,4\n");
  output_of("cltile invert a.csv -o inverse.csv");
  EXPECT_EQ(folder.read("inverse.csv"), ",p,q\nx,1,-0.5\ny,0,0.25\n");
}

TEST_F(Files, OtherProgramsUnpackWhatIsWritten) {
  folder.write("a.csv", "1.5,2\n3,4\n");
  EXPECT_EQ(output_of("cltile print a.csv -o b.csv.gz && gzip -dc b.csv.gz"), "1.5,2\n3,4\n");
  output_of(
      "cltile print a.csv -o b.mat && tar -czf c.tar.gz a.csv b.mat && cltile compare "
      "c.tar.gz:b.mat:result a.csv");
}

}  // namespace
}  // namespace cltile::test
