// The library in a program whose code page is not UTF-8, as most on Windows are.
#include <filesystem>
#include <fstream>

#include "host/runtime/disk_cache.hpp"
#include "tests/formats/scratch_folder.hpp"
#include "tests/offline/filling.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/scoped_variable.hpp"

namespace cltile::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class WindowsPaths : public testing::Test {
 protected:
  WindowsPaths() { fs::create_directory(wide_home); }

  const ScratchFolder folder;
  const std::string home = folder.path("") + "José 行列";
  const fs::path wide_home = fs::path(folder.path("")) / L"José 行列";
  const ScopedVariable cached{"CLTILE_NO_CACHE", "0"};
  const ScopedVariable no_cache_folder{"CLTILE_CACHE_DIR", ""};
  const ScopedVariable no_xdg_cache{"XDG_CACHE_HOME", ""};
  const ScopedVariable no_xdg_config{"XDG_CONFIG_HOME", ""};
  const ScopedVariable local{"LOCALAPPDATA", home};
  const ScopedVariable roaming{"APPDATA", home};
};

TEST_F(WindowsPaths, TheCacheIsInAUsersFolderOfAnyName) {
  EXPECT_THAT(log_of_fill({}), HasSubstr("compiled"));
  EXPECT_FALSE(fs::is_empty(wide_home / "cltile/programs"));
  EXPECT_THAT(log_of_fill({}), HasSubstr("from the disk cache"));
  EXPECT_THAT(log_of_fill({.cache_directory = home + "/cltile"}), HasSubstr("from the disk cache"));
}

TEST_F(WindowsPaths, SoIsTheTuningFile) {
  fs::create_directory(wide_home / "cltile");
  std::ofstream(wide_home / "cltile/tuning-1.json") << "damaged";
  EXPECT_THAT(log_of_fill({.no_disk_cache = true}),
              HasSubstr("José 行列\\cltile\\tuning-1.json: it is not JSON"));
}

TEST_F(WindowsPaths, OptionsAreUtf8) {
  std::ofstream(wide_home / "notes") << "neither a bundle nor JSON";
  EXPECT_REFUSED(Context({.tuning_file = home + "/notes"}), "it is not JSON");
  EXPECT_REFUSED(Context({.bundle_file = home + "/notes"}), "it is not a bundle");
  EXPECT_REFUSED(Context({.cache_directory = "Jos\xe9s"}), "is not UTF-8");
}

TEST_F(WindowsPaths, TheCacheReplacesAndDropsFiles) {
  const runtime::DiskCache cache(wide_home, 1500);
  for (const std::string binary : {"\r\n\x1a", "\n\x1a\n"}) {
    cache.store("a", [&] { return binary; });
    EXPECT_EQ(cache.load("a"), binary);
  }
  const fs::path old = *fs::directory_iterator(wide_home / "programs");
  fs::last_write_time(old, fs::file_time_type::clock::now() - std::chrono::hours(48));
  cache.store("b", [] { return std::string(1350, 'x'); });
  EXPECT_TRUE(cache.load("b"));
  EXPECT_FALSE(fs::exists(old));
}

}  // namespace
}  // namespace cltile::test
