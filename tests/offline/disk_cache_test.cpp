#include "host/runtime/disk_cache.hpp"

#include <fmt/core.h>

#include "host/internals.hpp"
#include "host/runtime/opencl.hpp"
#include "host/runtime/parallel.hpp"
#include "tests/command/process.hpp"
#include "tests/offline/filling.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/scoped_variable.hpp"

namespace cltile::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class DiskCache : public CommandTest {
 protected:
  std::vector<fs::path> files() const { return {fs::directory_iterator(programs), {}}; }
  void store(const std::string& key, const std::string& binary) const {
    cache.store(key, [&] { return binary; });
  }

  const ScopedVariable turned_on{"CLTILE_NO_CACHE", "0"};
  const std::string directory = folder.path("cache");
  const fs::path programs = folder.path("cache/programs");
  const runtime::DiskCache cache{directory, 3500};
};

TEST_F(DiskCache, IsPrivate) {
  store("a", "binary");
  EXPECT_EQ(cache.load("a"), "binary");
  EXPECT_EQ(fs::status(directory).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(programs).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(files().at(0)).permissions(),
            fs::perms::owner_read | fs::perms::owner_write);

  fs::permissions(programs, fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(cache.load("a"), std::nullopt);
  store("b", "binary");
  EXPECT_EQ(files().size(), 1);
}

TEST_F(DiskCache, DropsTheLeastRecentlyUsedAndNothingThatIsNotItsOwn) {
  for (const char* key : {"a", "b", "c"}) store(key, std::string(1000, 'x'));
  folder.write("cache/programs/notes.txt", std::string(5000, 'x'));
  for (const fs::path& file : files()) {
    const std::chrono::hours age('z' - file.filename().string().front());
    fs::last_write_time(file, fs::file_time_type::clock::now() - age);
  }
  EXPECT_TRUE(cache.load("a"));
  store("d", std::string(1000, 'x'));
  for (const std::string key : {"a", "b", "c", "d"}) EXPECT_EQ(!cache.load(key), key == "b") << key;
  EXPECT_TRUE(fs::exists(programs / "notes.txt"));
}

TEST_F(DiskCache, GivesNoFileThatWasChangedOrRenamed) {
  store("a", "binary");
  const fs::path file = files().at(0);
  fs::copy(file, fs::path(file).replace_filename("b").replace_extension(file.extension()));
  EXPECT_EQ(cache.load("b"), std::nullopt);
  std::fstream(file).seekp(-3, std::ios::end).put('?');
  EXPECT_EQ(cache.load("a"), std::nullopt);
}

TEST_F(DiskCache, AReaderNeverMeetsHalfAFile) {
  store("a", std::string(500, 'a'));
  runtime::in_parallel(200, 4, [&](std::size_t turn) {
    store("a", std::string(500, static_cast<char>('a' + turn % 26)));
    EXPECT_TRUE(cache.load("a"));
  });
  EXPECT_EQ(files().size(), 1);
}

TEST_F(DiskCache, FollowsTheOptionsAndThenTheSystem) {
  const ScopedVariable convention("XDG_CACHE_HOME", "/caches");
  EXPECT_EQ(runtime::cache_directory({}), "/caches/cltile");
  EXPECT_EQ(runtime::cache_directory({.cache_directory = "here"}), fs::current_path() / "here");
  EXPECT_EQ(runtime::cache_directory({.cache_directory = "here", .no_disk_cache = true}), "");
}

TEST_F(DiskCache, ServesLaterContextsAndMendsItself) {
  const ContextOptions options{.cache_directory = directory};
  EXPECT_THAT(log_of_fill(options), HasSubstr("compiled"));
  EXPECT_THAT(log_of_fill(options), HasSubstr("from the disk cache"));

  const fs::path file = files().at(0);
  fs::resize_file(file, fs::file_size(file) / 2);
  EXPECT_THAT(log_of_fill(options), HasSubstr("compiled"));

  fs::permissions(programs, fs::perms::owner_write, fs::perm_options::remove);
  EXPECT_THAT(log_of_fill(options), HasSubstr("from the disk cache"));
  fs::permissions(programs, fs::perms::owner_all);

  EXPECT_THAT(log_of_fill({.cache_directory = file / "no folder"}), HasSubstr("compiled"));
}

TEST_F(DiskCache, IsKeyedByTheSourceAndTheOptions) {
  log_of_fill({.cache_directory = directory});
  const ContextOptions cached{.cache_directory = directory, .no_compile = true};
  EXPECT_THAT(log_of_fill(cached), HasSubstr("from the disk cache"));

  const auto edit = [](const Context& context) {
    Internals(context).edit_sources([](const auto&, auto& source) { source += '\n'; });
  };
  EXPECT_ERROR(log_of_fill(cached, edit), BuildError, "forbids building fill");
  ContextOptions flushing = cached;
  flushing.flush_denormals = true;
  EXPECT_ERROR(log_of_fill(flushing), BuildError, "-cl-denorms-are-zero");
}

TEST_F(DiskCache, ProcessesThatStartTogetherLeaveNothingForTheNextToCompile) {
  folder.write("x.csv", "1\n2\n");
  const std::string job = "CLTILE_CACHE_DIR=cache cltile rank1 x.csv x.csv --type float";
  const std::string result = "1 2\n2 4\n";
  EXPECT_EQ(output_of(fmt::format("{0} >1 & {0} >2 & {0} >3; wait; cat 1 2 3", job)),
            result + result + result);

  const Outcome next = run("POCL_KERNEL_CACHE=0 POCL_DEBUG=general CLTILE_NO_COMPILE=1 " + job);
  EXPECT_EQ(next.out, result);
  EXPECT_THAT(next.err, testing::Not(HasSubstr("Built a")));  // PoCL's machine code
}

// PoCL aborts if a binary is asked for while its kernel runs.
TEST_F(DiskCache, StoresAKernelWhoseFirstCallIsLong) {
  constexpr std::size_t n = 2048;
  const Context context({.cache_directory = directory});
  const Matrix<float> a(context, n, n);
  const Matrix<float> c(context, n, n);
  a.upload(std::vector<float>(n * n, 1));
  gemm(context, 1, a, a, 0, c);
  EXPECT_EQ(c.download().back(), n);
  EXPECT_EQ(files().size(), 1);
}

TEST_F(DiskCache, WarmUpLeavesNothingToBuildAndTouchesNoQueue) {
  const Context context({.cache_directory = directory});
  cl::UserEvent gate(cl::Context(context.opencl_context(), true));
  clEnqueueBarrierWithWaitList(context.queue(), 1, &gate(), nullptr);
  warm_up(context, {"rank1"}, {Type::float32});
  gate.setStatus(CL_COMPLETE);
  const std::size_t tested = Internals(context).tested_kernels();
  EXPECT_GT(tested, 0);

  Internals(context).edit_sources([](const auto& kernel, auto&) {
    ADD_FAILURE() << kernel.file() << " was built after the warm-up";
  });
  const Context later({.cache_directory = directory, .no_compile = true});
  for (const Context& warm : {context, later}) {
    const Matrix<float> x(warm, 2, 1);
    const Matrix<float> a(warm, 2, 2);
    x.upload({2, 3});
    a.upload({1, 0, 0, 1});
    rank1_update(warm, 1, x, x, a);
    EXPECT_THAT(a.download(), testing::ElementsAre(5, 6, 6, 10));
  }
  EXPECT_EQ(Internals(context).tested_kernels(), tested);
  EXPECT_NO_THROW(warm_up(later, {"rank1"}, {Type::float32}));
  EXPECT_REFUSED(warm_up(context, {"gemv"}, {}), "\"gemv\" is not an operation");
}

}  // namespace
}  // namespace cltile::test
