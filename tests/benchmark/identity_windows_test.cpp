#include <gmock/gmock.h>
#include <windows.h>

#include "bench/reports/anonymous.hpp"
#include "tests/formats/scratch_folder.hpp"
#include "tests/support/scoped_variable.hpp"

namespace cltile::test {
namespace {

TEST(WindowsIdentity, HidesEverySpellingOfTheUsersFolder) {
  const ScratchFolder folder;
  const std::string home = folder.path("Alice Smithson");
  std::filesystem::create_directory(home);
  const ScopedVariable profile("USERPROFILE", home), renamed("USERNAME", "asmith");
  char short_home[MAX_PATH]{};
  GetShortPathNameA(home.c_str(), short_home, MAX_PATH);
  ASSERT_THAT(short_home, testing::HasSubstr("\\ALIC"));

  const auto hidden = [](const std::string& text) {
    return benchmark::anonymous(text, benchmark::own_identity());
  };
  EXPECT_EQ(hidden(home + "\\k.cl"), "[home]\\k.cl");
  EXPECT_EQ(hidden(short_home + std::string("\\k.cl")), "[home]\\k.cl");
  EXPECT_EQ(hidden("Users/Alice Smithson/asmith.cl"), "Users/[user]/[user].cl");
  EXPECT_EQ(hidden(std::filesystem::path(short_home).filename().string()), "[user]");
}

}  // namespace
}  // namespace cltile::test
