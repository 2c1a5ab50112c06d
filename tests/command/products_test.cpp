#include "tests/command/process.hpp"

namespace cltile::test {
namespace {

class Products : public CommandTest {
 protected:
  Products() {
    folder.write("a.csv", "1,2,3\n4,5,6\n");
    folder.write("b.mtx", "%%MatrixMarket matrix array real general\n3 2\n7\n9\n11\n8\n10\n12\n");
    folder.write("c.txt", "1 -2\n3 5\n");
    folder.write("batch.txt", "# cltile batch: 2\n1 2\n3 4\n0 1\n1 0\n");
  }
};

TEST_F(Products, Gemm) {
  EXPECT_EQ(output_of("cltile gemm a.csv b.mtx"), "58 64\n139 154\n");
  EXPECT_EQ(output_of("cltile gemm b.mtx a.csv --transpose-a --transpose-b"), "58 139\n64 154\n");
  EXPECT_EQ(output_of("cltile gemm a.csv b.mtx --add c.txt"), "59 62\n142 159\n");
  EXPECT_EQ(output_of("cltile gemm a.csv b.mtx --alpha -.5 --beta 2 --add c.txt"),
            "-27 -36\n-63.5 -67\n");
}

TEST_F(Products, Rank1TakesRowsOrColumns) {
  folder.write("x.txt", "1+1i\n2\n");
  folder.write("y.csv", "1i,1-1i,3\n");
  folder.write("r.txt", "2 3\n");
  output_of("cltile rank1 x.txt y.csv -o u.csv && cltile rank1 x.txt y.csv --conjugate -o c.npy");
  EXPECT_EQ(matrix_in("u.csv"), (HostMatrix{{{-1, 1}, 2, {3, 3}}, {{0, 2}, {2, -2}, 6}}));
  EXPECT_EQ(matrix_in("c.npy"), (HostMatrix{{{1, -1}, {0, 2}, {3, 3}}, {{0, -2}, {2, 2}, 6}}));
  EXPECT_EQ(output_of("cltile rank1 r.txt r.txt --alpha 2 --add c.txt"), "9 10\n15 23\n");
}

TEST_F(Products, ResultsReadBackThroughPipesAndFiles) {
  for (const std::string first : {"| cat >p", "-o p.NPY && mv p.NPY p", "-o p.mtx && mv p.mtx p"}) {
    EXPECT_EQ(output_of("cltile gemm c.txt c.txt " + first + " && cat p | cltile gemm - c.txt"),
              "-41 -50\n75 59\n");
  }
  output_of("cltile gemm c.txt c.txt --add c.txt -o c.txt");
  EXPECT_EQ(folder.read("c.txt"), "-4 -14\n21 24\n");
}

TEST_F(Products, AComplexFileOrScalarMakesTheResultComplex) {
  folder.write("z.txt", "1i\n1\n");
  folder.write("one.txt", "1\n");
  EXPECT_EQ(output_of("cltile gemm c.txt z.txt"), "-2+1j\n5+3j\n");
  EXPECT_EQ(output_of("cltile gemm one.txt one.txt --alpha 2-3i"), "2-3j\n");
}

TEST_F(Products, FilesComputeInTheWidestOfTheirTypes) {
  folder.write("third.txt", "0.3333333333333333\n");
  folder.write("one.txt", "1\n");
  output_of("cltile gemm third.txt one.txt --type float -o float.npy");
  EXPECT_EQ(output_of("cltile gemm float.npy float.npy"), "0.11111112\n");
  EXPECT_EQ(output_of("cltile gemm float.npy one.txt"), "0.3333333432674408\n");
}

TEST_F(Products, ASingleMatrixIsSharedByABatch) {
  EXPECT_EQ(output_of("cltile gemm batch.txt c.txt --add c.txt"),
            "# cltile batch: 2\n8 6\n18 19\n4 3\n4 3\n");
  folder.write("three.txt", "# cltile batch: 3\n1\n2\n3\n4\n5\n6\n");
  expect_failure("cltile gemm batch.txt three.txt", 2, "a batch of 2 matrices and another of 3");
}

TEST_F(Products, AnEmptyResultKeepsItsShape) {
  folder.write("none.mtx", "%%MatrixMarket matrix array real general\n0 2\n");
  EXPECT_EQ(output_of("cltile gemm none.mtx a.csv"),
            "%%MatrixMarket matrix array real general\n0 3\n");
}

TEST_F(Products, WrongShapesNameTheFiles) {
  expect_failure("cltile gemm a.csv a.csv", 2,
                 "a.csv is 2×3, so B needs 3 rows, but a.csv is 2×3. Did you mean --transpose-b?");
  expect_failure("cltile gemm a.csv b.mtx --add a.csv", 2, "the result is 2×2, but a.csv is 2×3");
  expect_failure("cltile rank1 a.csv a.csv", 2, "a.csv is 2×3, but a vector");
}

TEST_F(Products, OverflowIsNeverSilent) {
  folder.write("huge.txt", "1e300\n");
  expect_failure("cltile gemm huge.txt huge.txt --type float", 2, "too large for float");
  expect_failure("cltile gemm c.txt c.txt --type float --alpha 1e300", 2, "too large for float");
  EXPECT_THAT(run("cltile gemm huge.txt huge.txt").err, testing::HasSubstr("infinite or NaN"));
}

}  // namespace
}  // namespace cltile::test
