#include "tests/formats/reading.hpp"
#include "tests/formats/scratch_folder.hpp"

namespace cltile::formats {
namespace {

TEST(Location, OnlyAColonAfterAnExistingFileStartsAName) {
  const test::ScratchFolder folder;
  folder.write("a.zip", "1");
  std::filesystem::create_directory(folder.path("C"));
  const auto expect_split = [&](const std::string& file, const std::string& matrix) {
    EXPECT_THAT(locate(folder.path(matrix.empty() ? file : file + ':' + matrix)),
                testing::FieldsAre(folder.path(file), matrix));
  };
  expect_split("a.zip", "cov");
  expect_split("a.zip", "d/m.mat:cov");
#ifndef _WIN32  // where a file's name has no colon
  for (const char* name : {"a.zip:b", "12:30.mat"}) folder.write(name, "1");
  expect_split("a.zip:b", "");
  expect_split("12:30.mat", "");
  expect_split("12:30.mat", "cov");
#endif
  expect_split("C:\\missing.mat", "");
  EXPECT_THAT(locate(":"), testing::FieldsAre(":", ""));
}

TEST(Location, ANameIsNeverIgnored) {
  EXPECT_THAT(refusal("1,2\n", "m.csv:cov"), testing::HasSubstr("leave out :cov"));
}

}  // namespace
}  // namespace cltile::formats
