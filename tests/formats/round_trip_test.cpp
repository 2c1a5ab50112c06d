#include <cmath>
#include <random>

#include "tests/formats/reading.hpp"
#include "tools/formats/write.hpp"

namespace cltile::formats {
namespace {

std::string written(const HostMatrix& matrix, const std::string& name) {
  std::string file;
  write_matrix(matrix, output_format(name), [&](std::string_view bytes) { file += bytes; });
  return file;
}

bool same_part(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

/// The elements are random bits, so they include denormals, infinities and NaN.
void expect_round_trip(std::mt19937& random, const Shape& shape, const std::string& name) {
  SCOPED_TRACE(fmt::format("{} {}×{}×{} {} {}", name, shape.batch, shape.rows, shape.cols,
                           name_of(shape.type), name_of(shape.layout)));
  std::vector<char> memory(shape.bytes());
  for (char& byte : memory) byte = static_cast<char>(random());
  const HostMatrix matrix(shape, memory.data());
  const Loaded loaded = load(written(matrix, name), name, {.type = real_type(shape.type)});
  ASSERT_EQ(loaded.shape.type, shape.type);
  // To MATLAB, a batch of one is a matrix.
  ASSERT_EQ(loaded.shape.is_batch, name == "m.mat" ? shape.batch > 1 : shape.is_batch);
  ASSERT_EQ(loaded.shape.batch, shape.batch);
  ASSERT_EQ(loaded.shape.rows, shape.rows);
  ASSERT_EQ(loaded.shape.cols, shape.cols);
  for (std::size_t i = 0; i < shape.count(); ++i) {
    const std::size_t row = i / shape.cols;
    const std::size_t col = i % shape.cols;
    const Number wanted = matrix.get(shape.index(row / shape.rows, row % shape.rows, col));
    const Number got = loaded.rows[row][col];
    ASSERT_TRUE(same_part(wanted.real(), got.real()) && same_part(wanted.imag(), got.imag()))
        << wanted << " became " << got;
  }
}

TEST(RoundTrip, EveryFormatKeepsEveryBit) {
  std::mt19937 random(1);
  for (const std::string name : {"m.csv", "m.tsv", "m.txt", "m.mtx", "m.npy", "m.npz", "m.mat"}) {
    for (const Type type : all_types) {
      for (int trial = 0; trial < 12; ++trial) {
        const bool is_batch = trial % 3 == 0 && name != "m.mtx";
        expect_round_trip(random,
                          {type, trial % 2 == 0 ? row_major : col_major, 1 + random() % 7,
                           1 + random() % 7, is_batch ? 1 + random() % 3 : 1, is_batch},
                          name);
      }
    }
    expect_round_trip(random, {Type::float64, row_major, 401, 357}, name);  // several pieces
  }
}

TEST(RoundTrip, AFirstRowThatCountsUpIsStillData) {
  for (double last : {5.0, 0.5}) {
    double elements[] = {0, 1, 2, 3, 4, last};
    for (const std::string name : {"m.csv", "m.tsv", "m.txt"}) {
      EXPECT_EQ(load(written({{Type::float64, row_major, 2, 3}, elements}, name)).rows,
                (Table{{0, 1, 2}, {3, 4, last}}));
    }
  }
  double column[] = {0, 0.5};
  EXPECT_EQ(load(written({{Type::float64, row_major, 2, 1}, column}, "m.txt")).rows,
            (Table{{0}, {0.5}}));
}

TEST(RoundTrip, EmptyMatricesKeepTheirShape) {
  std::mt19937 random(2);
  expect_round_trip(random, {Type::float64, row_major, 0, 3}, "m.npy");
  expect_round_trip(random, {Type::float64, row_major, 3, 0}, "m.mat");
  expect_round_trip(random, {Type::float64, row_major, 3, 0}, "m.mtx");
}

TEST(RoundTrip, AFormatRefusesWhatItCannotHold) {
  double elements[] = {1, 2};
  EXPECT_THROW(written({{Type::float64, row_major, 0, 3}, elements}, "m.csv"), ContentError);
  EXPECT_THROW(written({{Type::float64, row_major, 1, 1, 2, true}, elements}, "m.mtx"),
               ContentError);
  EXPECT_THROW(written({{Type::float64, row_major, 20000, 20000}, nullptr}, "m.mat"), ContentError);
  for (const char* name : {"m.xlsx", "m.csv.bz2", "m.tar.gz"})
    EXPECT_THROW(output_format(name), FileError);
}

TEST(RoundTrip, TextHasTheShortestDigits) {
  std::complex<float> elements[] = {{0.1F, -2}, {1e20F, 0}};
  const HostMatrix matrix({Type::complex64, row_major, 1, 2}, elements);
  EXPECT_EQ(written(matrix, "m.csv"), "0.1-2j,1e+20+0j\n");
  EXPECT_EQ(written(matrix, "m.mtx"),
            "%%MatrixMarket matrix array complex general\n1 2\n0.1 -2\n1e+20 0\n");
}

}  // namespace
}  // namespace cltile::formats
