#include "tests/command/process.hpp"

namespace cltile::test {
namespace {

using testing::HasSubstr;

class Print : public CommandTest {
 protected:
  Print() {
    folder.write("a.mtx", "%%MatrixMarket matrix array real general\n2 3\n1\n4\n2\n5\n3\n6.5\n");
  }

  HostMatrix shown(const std::string& arguments) const {
    output_of("cltile print " + arguments + " >shown.txt");
    return matrix_in("shown.txt");
  }
};

TEST_F(Print, ShowsRowsOrABlock) {
  EXPECT_EQ(shown("a.mtx"), (HostMatrix{{1, 2, 3}, {4, 5, 6.5}}));
  EXPECT_EQ(shown("--block 1,1,1,2 a.mtx"), (HostMatrix{{5, 6.5}}));
}

TEST_F(Print, RefusesABlockPastTheEdge) {
  expect_failure("cltile print a.mtx --block 1,0,2,2", 2, "2×3");
  expect_failure("cltile print a.mtx --block 1,0", 2, "four numbers");
  expect_failure("cltile print a.mtx --block 0,0,-1,1", 2, "whole number");
}

TEST_F(Print, HasStylesForPasting) {
  EXPECT_THAT(output_of("cltile print a.mtx --format numpy"), HasSubstr("np.array("));
  EXPECT_THAT(output_of("cltile print a.mtx --format matlab"), testing::StartsWith("["));
  expect_failure("cltile print a.mtx --format latex", 2, "latex");
}

TEST_F(Print, ElidesALargeMatrixAndRoundsUnlessToldOtherwise) {
  folder.write("large.mtx",
               "%%MatrixMarket matrix coordinate real general\n40 40 1\n9 9 0.1234567891\n");
  EXPECT_THAT(output_of("cltile print large.mtx"), HasSubstr("..."));
  EXPECT_EQ(shown("large.mtx --full --digits 17"), matrix_in("large.mtx"));
}

TEST_F(Print, ConvertsBetweenFormats) {
  output_of("cltile print a.mtx -o a.npy && cltile print a.npy --block 0,1,2,2 -o a.csv");
  EXPECT_EQ(folder.read("a.csv"), "2,3\n5,6.5\n");
  EXPECT_EQ(output_of("cltile print a.csv -o -"), "2 3\n5 6.5\n");
}

}  // namespace
}  // namespace cltile::test
