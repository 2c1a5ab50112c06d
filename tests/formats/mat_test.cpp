#include <matio.h>

#include <cstdint>
#include <cstring>

#include "tests/formats/reading.hpp"
#include "tests/formats/scratch_folder.hpp"

namespace cltile::formats {
namespace {

struct MatKind {
  mat_ft version;
  matio_compression compression = MAT_COMPRESSION_NONE;
};

constexpr MatKind mat4{MAT_FT_MAT4};
constexpr MatKind mat6{MAT_FT_MAT5};
constexpr MatKind mat7{MAT_FT_MAT5, MAT_COMPRESSION_ZLIB};

std::vector<MatKind> with_mat73(std::vector<MatKind> kinds) {
#ifndef MATIO_LACKS_HDF5
  kinds.push_back({MAT_FT_MAT73, MAT_COMPRESSION_ZLIB});
#endif
  return kinds;
}

matvar_t* mat_array(const char* name, std::vector<std::size_t> sides, void* data,
                    matio_classes kind = MAT_C_DOUBLE, matio_types type = MAT_T_DOUBLE,
                    int flags = 0) {
  return Mat_VarCreate(name, kind, type, static_cast<int>(sides.size()), sides.data(), data, flags);
}

/// Two columns, with 5 in row 2 of the first and 6 in row 1 of the second.
matvar_t* mat_sparse(const char* name, std::size_t rows) {
  mat_uint32_t row_of[] = {1, 0};
  mat_uint32_t starts[] = {0, 1, 2};
  double values[] = {5, 6};
  mat_sparse_t sparse{2, row_of, 2, starts, 3, 2, values};
  return mat_array(name, {rows, 2}, &sparse, MAT_C_SPARSE);
}

class Mat : public testing::Test {
 protected:
  /// Writes the file `path` with libmatio, and returns its bytes.
  std::string save(MatKind kind, std::initializer_list<matvar_t*> variables) const {
    mat_t* const file = Mat_CreateVer(path.c_str(), nullptr, kind.version);
    for (matvar_t* const variable : variables) {
      EXPECT_EQ(Mat_VarWrite(file, variable, kind.compression), 0);
      Mat_VarFree(variable);
    }
    Mat_Close(file);
    return folder.read("m.mat");
  }

  test::ScratchFolder folder;
  std::string path = folder.path("m.mat");
  double counted[6] = {1, 4, 2, 5, 3, 6};
  double tenths[6] = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6};
};

TEST_F(Mat, ReadsEveryVersion) {
  for (const MatKind kind : with_mat73({mat4, mat6, mat7})) {
    mat_complex_split_t parts{counted, tenths};
    const std::string bytes =
        save(kind, {mat_array("real", {2, 3}, counted), mat_sparse("sparse", 3),
                    mat_array("z", {1, 2}, &parts, MAT_C_DOUBLE, MAT_T_DOUBLE, MAT_F_COMPLEX)});
    EXPECT_EQ(load_file(path + ":real").rows, (Table{{1, 2, 3}, {4, 5, 6}}));
    EXPECT_EQ(load_file(path + ":sparse").rows, (Table{{0, 6}, {5, 0}, {0, 0}}));
    EXPECT_EQ(load_file(path + ":z").rows, (Table{{{1, 0.1}, {4, 0.2}}}));
    EXPECT_THAT([&] { load_file(path); }, testing::ThrowsMessage<FileError>(testing::HasSubstr(
                                              "3 matrices: real, sparse, z; name one")));
    EXPECT_THAT(refusal(bytes, "pipe:real"),
                testing::HasSubstr(kind.version == MAT_FT_MAT73 ? "version 7.3" : "accepted"));
  }
}

TEST_F(Mat, ReadsEveryClassBatchesAndTheFieldsOfAStruct) {
  for (const MatKind kind : with_mat73({mat6, mat7})) {
    float single[] = {0.1F, 2};
    std::int16_t whole[] = {-300, 7};
    std::uint8_t truths[] = {1, 0};
    char text[] = "hi";
    matvar_t* fields[] = {mat_array("title", {1, 2}, text, MAT_C_CHAR, MAT_T_UINT8),
                          mat_sparse("A", 2), mat_array("b", {2, 1}, tenths), nullptr};
    save(kind, {mat_array("single", {1, 2}, single, MAT_C_SINGLE, MAT_T_SINGLE),
                mat_array("whole", {1, 2}, whole, MAT_C_INT16, MAT_T_INT16),
                mat_array("truths", {1, 2}, truths, MAT_C_UINT8, MAT_T_UINT8, MAT_F_LOGICAL),
                mat_array("pages", {1, 2, 3}, counted), mat_array("empty", {0, 3}, nullptr),
                mat_array("Problem", {1, 1}, fields, MAT_C_STRUCT, MAT_T_STRUCT)});
    EXPECT_EQ(load_file(path + ":single").shape.type, Type::float32);
    EXPECT_EQ(load_file(path + ":single").rows, (Table{{0.1F, 2}}));
    EXPECT_EQ(load_file(path + ":whole").rows, (Table{{-300, 7}}));
    EXPECT_EQ(load_file(path + ":truths").rows, (Table{{1, 0}}));
    EXPECT_EQ(load_file(path + ":pages").shape.batch, 3);
    EXPECT_EQ(load_file(path + ":pages").rows, (Table{{1, 4}, {2, 5}, {3, 6}}));
    EXPECT_EQ(load_file(path + ":empty").shape.cols, 3);
    EXPECT_EQ(load_file(path + ":Problem.A").rows, (Table{{0, 6}, {5, 0}}));
    EXPECT_EQ(load_file(path + ":Problem.b").rows, (Table{{0.1}, {0.2}}));
    EXPECT_THAT([&] { load_file(path + ":Problem.title"); },
                testing::ThrowsMessage<FileError>(testing::HasSubstr("is a string")));
  }
}

#ifdef MATIO_LACKS_HDF5
TEST_F(Mat, SaysThatVersion73IsNotRead) {
  folder.write("m.mat", fmt::format("{:124}{}\2IM{:512}", "MATLAB 7.3 MAT-file", '\0', ""));
  EXPECT_THAT([&] { load_file(path); },
              testing::ThrowsMessage<FileError>(testing::HasSubstr("save it with -v7")));
}
#endif

TEST_F(Mat, RefusesAHugeSparseMatrixBeforeAllocatingIt) {
  for (const MatKind kind : with_mat73({mat4, mat6, mat7})) {
    save(kind, {mat_sparse("a", 2'000'000'000)});
    EXPECT_THAT([&] { load_file(path, {.max_bytes = 1 << 20}); },
                testing::ThrowsMessage<FileError>(
                    testing::HasSubstr("2000000000×2 double matrix is too large")));
  }
}

TEST_F(Mat, RefusesSidesThatDisagreeWithTheData) {
  std::string bytes = save(mat6, {mat_array("a", {2, 3}, counted), mat_array("b", {2, 3}, tenths)});
  constexpr std::size_t first_side = 160;
  for (const std::int32_t rows : {1, 3}) {
    std::memcpy(&bytes[first_side], &rows, sizeof rows);
    EXPECT_THAT(refusal(bytes, "m.mat:a"), testing::HasSubstr("damaged"));
  }
}

TEST_F(Mat, DamageNeverGivesOtherNumbers) {
  expect_damage_to_show(save(mat7, {mat_array("a", {2, 3}, tenths)}), "m.mat");
  for (const MatKind kind : {mat4, mat6}) {
    const std::string bytes = save(kind, {mat_array("a", {2, 3}, tenths)});
    EXPECT_THAT(refusal(bytes.substr(0, bytes.size() - 1)), testing::HasSubstr("truncated"));
  }
}

}  // namespace
}  // namespace cltile::formats
