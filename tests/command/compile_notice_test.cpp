#include "tools/command/compile_notice.hpp"

#include <cltile/operations.hpp>
#include <future>

#include "host/internals.hpp"
#include "tests/support/device_matrix.hpp"

namespace cltile::test {
namespace {

TEST(CompileNotice, SpeaksOnlyOnceItsPatienceHasRunOut) {
  std::promise<std::string> said;
  const auto say = [&](const std::string& file) { said.set_value(file); };
  command::CompileNotice(std::chrono::hours(1), say)("quick.cl");
  command::CompileNotice impatient(std::chrono::seconds(0), say);
  impatient("slow.cl");
  EXPECT_EQ(said.get_future().get(), "slow.cl");
}

TEST(CompileNotice, HearsOfEachBuildFromSourceAndOfItsEnd) {
  const Context context({.no_disk_cache = true});
  std::vector<std::string> heard;
  Internals(context).watch_builds([&](std::string_view file) { heard.emplace_back(file); });
  const Matrix<float> a(context, 3, 3);
  for (int turn = 0; turn < 2; ++turn) fill(context, 1, a);
  EXPECT_THAT(heard, testing::ElementsAre("copy/fill.cl", ""));
}

}  // namespace
}  // namespace cltile::test
