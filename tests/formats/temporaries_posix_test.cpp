#include "tools/formats/temporaries.hpp"

#include <unistd.h>

#include <csignal>

#include "tests/formats/reading.hpp"
#include "tests/formats/scratch_folder.hpp"
#include "tools/formats/output_file.hpp"

namespace cltile::formats {
namespace {

void signal_while_writing(const std::string& path, std::initializer_list<int> signals) {
  remove_temporaries_on_signal();
  OutputFile file(path);
  file.write("half");
  for (const int signal : signals) std::raise(signal);
  sleep(60);
}

TEST(TemporariesDeathTest, ASignalLeavesOnlyTheOldFile) {
  const test::ScratchFolder folder;
  folder.write("a", "old");
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    EXPECT_EXIT((std::signal(signal, SIG_DFL), signal_while_writing(folder.path("a"), {signal})),
                testing::KilledBySignal(signal), "");
    EXPECT_THAT(folder.names(), testing::ElementsAre("a"));
    EXPECT_EQ(folder.read("a"), "old");
  }
}

TEST(TemporariesDeathTest, AnIgnoredSignalStaysIgnored) {
  const test::ScratchFolder folder;
  EXPECT_EXIT(
      (std::signal(SIGHUP, SIG_IGN), signal_while_writing(folder.path("a"), {SIGHUP, SIGTERM})),
      testing::KilledBySignal(SIGTERM), "");
}

}  // namespace
}  // namespace cltile::formats
