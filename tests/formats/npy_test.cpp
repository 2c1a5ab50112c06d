#include <algorithm>
#include <bit>
#include <cstdint>

#include "tests/formats/reading.hpp"
#include "tools/formats/write.hpp"

namespace cltile::formats {
namespace {

std::string npy_file(const std::string& descr, const std::string& shape, const std::string& data,
                     bool fortran = false, char version = 1) {
  const std::string dictionary =
      fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", descr,
                  fortran ? "True" : "False", shape);
  std::string size(version == 1 ? 2 : 4, '\0');
  size[0] = static_cast<char>(dictionary.size());
  return std::string("\x93NUMPY") + version + '\0' + size + dictionary + data;
}

template <class T>
std::string stored(std::initializer_list<T> values, std::endian order = std::endian::little) {
  std::string data;
  for (const T value : values) {
    auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
    if (order != std::endian::native) std::ranges::reverse(bytes);
    data.append(bytes.data(), bytes.size());
  }
  return data;
}

Loaded load_npy(const std::string& contents) { return load(contents, "m.npy"); }

TEST(Npy, ReadsEitherOrderByteOrderAndEveryVersion) {
  const Table expected{{1, 2, 3}, {4, 5, 6}};
  for (const char version : {'\1', '\2', '\3'}) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
      const std::string descr = order == std::endian::big ? "'>f8'" : "'<f8'";
      const std::string by_rows = stored<double>({1, 2, 3, 4, 5, 6}, order);
      const std::string by_columns = stored<double>({1, 4, 2, 5, 3, 6}, order);
      EXPECT_EQ(load_npy(npy_file(descr, "(2, 3)", by_rows, false, version)).rows, expected);
      EXPECT_EQ(load_npy(npy_file(descr, "(2L, 3L)", by_columns, true, version)).rows, expected);
    }
  }
}

TEST(Npy, KeepsFloatingTypesAndReadsIntegersAsDouble) {
  struct Case {
    std::string descr, data;
    Type type;
    Number value;
  };
  constexpr std::endian big = std::endian::big;
  for (const Case& file :
       std::vector<Case>{{"'<f2'", stored<std::uint16_t>({0xbe00}), Type::float16, -1.5},
                         {"'>f4'", stored<float>({0.1F}, big), Type::float32, 0.1F},
                         {"'>c8'", stored<float>({1, 2}, big), Type::complex64, {1, 2}},
                         {"'<c16'", stored<double>({1, 2}), Type::complex128, {1, 2}},
                         {"'|b1'", "\1", Type::float64, 1},
                         {"'|i1'", "\xff", Type::float64, -1},
                         {"'|u1'", "\xff", Type::float64, 255},
                         {"'>i2'", stored<std::int16_t>({-300}, big), Type::float64, -300},
                         {"'<u4'", stored<std::uint32_t>({4'000'000'000}), Type::float64, 4e9},
                         {"'<i8'", stored<std::int64_t>({-5'000'000'000}), Type::float64, -5e9}}) {
    const Loaded loaded = load_npy(npy_file(file.descr, "()", file.data));
    EXPECT_EQ(loaded.shape.type, file.type) << file.descr;
    EXPECT_EQ(loaded.rows, Table{{file.value}}) << file.descr;
  }
}

TEST(Npy, OneDimensionIsAColumnAndThreeAreABatch) {
  EXPECT_EQ(load_npy(npy_file("'|u1'", "(2,)", "\1\2")).rows, (Table{{1}, {2}}));
  const Table expected{{1, 2}, {3, 4}, {5, 6}, {7, 8}};
  const Loaded batch = load_npy(npy_file("'|u1'", "(2, 2, 2)", "\1\2\3\4\5\6\7\10"));
  EXPECT_EQ(batch.shape.batch, 2);
  EXPECT_EQ(batch.rows, expected);
  const std::string fortran = stored<double>({1, 5, 3, 7, 2, 6, 4, 8});
  EXPECT_EQ(load_npy(npy_file("'<f8'", "(2, 2, 2)", fortran, true)).rows, expected);
}

TEST(Npy, NamesTheCauseOfAFault) {
  expect_refused(
      {{"1,2\n3,4\n", 0, "not a .npy file"},
       {npy_file("'|O'", "(1,)", "pickle"), 0, "object array"},
       {npy_file("[('a', '<f8')]", "(1,)", ""), 0, "structured"},
       {npy_file("'<U3'", "(1,)", ""), 0, "dtype \"U3\""},
       {npy_file("'<f16'", "(1,)", ""), 0, "dtype \"f16\""},
       {npy_file("'<f8'", "(1, 1, 1, 1)", ""), 0, "4 dimensions"},
       {npy_file("'<f8'", "(-1, 1)", ""), 0, "'shape'"},
       {npy_file("'<f8'", "(1,)", "", false, 4), 0, "version 4"},
       {npy_file("'<f8'", "(2, 2)", stored<double>({1, 2, 3})), 0, "3 of the 4"},
       {npy_file("'<f8'", "(1, 2)", stored<double>({1, 2, 3})), 0, "more data"},
       {npy_file("'|u1'", "(1,)", "\1" + npy_file("'|u1'", "(1,)", "\2")), 0, "several arrays"},
       {npy_file("'<f8'", "(4294967296, 4294967296)", ""), 0, "too large"}},
      "m.npy");
}

TEST(Npy, RefusesEveryTruncation) {
  const std::string whole = npy_file("'<i2'", "(2, 1)", stored<std::int16_t>({1, 2}));
  for (std::size_t size = 1; size < whole.size(); ++size) {
    EXPECT_THAT(refusal(whole.substr(0, size), "m.npy"), testing::HasSubstr("truncated")) << size;
  }
}

TEST(Npy, WritesWhatNumpySaveWrites) {
  float elements[] = {1, 2};
  std::string file;
  write_matrix({{Type::float32, row_major, 1, 2}, elements}, Format::npy,
               [&](std::string_view bytes) { file += bytes; });
  EXPECT_EQ(file, std::string("\x93NUMPY\1\0v\0", 10) +
                      fmt::format("{:<117}\n",
                                  "{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2), }") +
                      stored<float>({1, 2}));
}

}  // namespace
}  // namespace cltile::formats
