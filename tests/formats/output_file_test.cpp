#include "tools/formats/output_file.hpp"

#include "tests/formats/reading.hpp"
#include "tests/formats/scratch_folder.hpp"

namespace cltile::formats {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class OutputFileTest : public testing::Test {
 protected:
  test::ScratchFolder folder;
};

TEST_F(OutputFileTest, ChangesNothingUntilItIsCommitted) {
  folder.write("a", "old");
  OutputFile(folder.path("a")).write("abandoned");
  OutputFile(folder.path("b")).write("abandoned");
  EXPECT_THAT(folder.names(), ElementsAre("a"));

  OutputFile file(folder.path("a"));
  file.write(std::string(1 << 16, 'x'));
  EXPECT_EQ(folder.read("a"), "old");
  file.commit();
  EXPECT_EQ(folder.read("a").size(), 1 << 16);
  EXPECT_THAT(folder.names(), ElementsAre("a"));
}

// MinGW cannot make links, and permissions are not bits on Windows.
#ifndef _WIN32

TEST_F(OutputFileTest, KeepsPermissions) {
  const fs::perms only_owner = fs::perms::owner_read | fs::perms::owner_write;
  folder.write("private", "old");
  fs::permissions(folder.path("private"), only_owner);
  write_atomically(folder.path("private"), "new");
  EXPECT_EQ(fs::status(folder.path("private")).permissions(), only_owner);
}

TEST_F(OutputFileTest, WritesThroughLinks) {
  fs::create_symlink("second", folder.path("first"));
  fs::create_symlink("target", folder.path("second"));
  for (const char* contents : {"created", "replaced"}) {
    write_atomically(folder.path("first"), contents);
    EXPECT_EQ(folder.read("target"), contents);
    EXPECT_TRUE(fs::is_symlink(folder.path("first")) && fs::is_symlink(folder.path("second")));
  }
}

TEST_F(OutputFileTest, ReportsALoopOfLinks) {
  fs::create_symlink("loop", folder.path("loop"));
  EXPECT_THROW(write_atomically(folder.path("loop"), "new"), FileError);
  EXPECT_THAT(folder.names(), ElementsAre("loop"));
}

#endif

TEST_F(OutputFileTest, ReportsWhatCannotBeWritten) {
  for (const char* name : {"missing/a", ""}) {
    EXPECT_THAT([&] { write_atomically(folder.path(name), "new"); },
                testing::ThrowsMessage<FileError>(testing::HasSubstr(": cannot write: ")));
  }
  EXPECT_THAT(folder.names(), ElementsAre());
}

}  // namespace
}  // namespace cltile::formats
