#include "host/runtime/tuning_file.hpp"

#include "host/internals.hpp"
#include "tests/formats/scratch_folder.hpp"
#include "tests/gpu/pinned.hpp"
#include "tests/support/products.hpp"
#include "tests/support/scoped_variable.hpp"

namespace cltile::test {
namespace {

using runtime::TuningEntry;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

class TuningFile : public testing::Test {
 protected:
  Context context_with(const std::string& text) const {
    folder.write("tuning.json", text);
    return Context({.tuning_file = folder.path("tuning.json")});
  }

  void expect_refusal(const std::string& text, const std::string& cause) const {
    EXPECT_THAT([&] { context_with(text); },
                ThrowsMessage<InvalidArgument>(AllOf(HasSubstr("tuning.json"), HasSubstr(cause))));
  }

  /// Expects a context that has the defaults, and gives its log.
  static std::string log_of_untuned_context(const std::string& file) {
    std::string log;
    const Context context(
        {.tuning_file = file, .log_callback = [&](std::string_view line) { log += line; }});
    EXPECT_FALSE(plan::tuned_blocking(Internals(context).target(), Type::float32));
    return log;
  }

  std::string text() const { return runtime::format_tuning({&entry, 1}); }

  std::string text_with(const std::string& old, const std::string& replacement) const {
    std::string edited = text();
    return edited.replace(edited.find(old), old.size(), replacement);
  }

  const plan::Target& target = Internals(shared_context()).target();
  const ScratchFolder folder;
  TuningEntry entry{target.facts->name, target.facts->driver, target.family, Type::float32,
                    plan::candidate_blockings(target, Type::float32).back()};
};

TEST_F(TuningFile, KeepsItsEntries) {
  entry.trials = {{entry.blocking, 1.25}, {.failure = "a \"wrong\"\nanswer"}};
  EXPECT_THAT(runtime::parse_tuning(text()), testing::ElementsAre(entry));
}

TEST_F(TuningFile, ChangesTheKernelAndNotTheAnswer) {
  const Context context = context_with(text());
  std::string options;
  Internals(context).edit_sources([&](const plan::KernelSpec& kernel, std::string&) {
    options += kernel.build_options() + ' ';
  });
  EXPECT_EQ(plan::tuned_blocking(Internals(context).target(), Type::float32), entry.blocking);
  EXPECT_FALSE(plan::tuned_blocking(Internals(context).target(), Type::float64));
  Internals(context).tuning().exclusive = true;
  Random random(1);
  EXPECT_TRUE(product_is_right(random, random_product(random, entry.type, 99, 70, 150), context));
  EXPECT_THAT(options, HasSubstr("-DCOLUMNS=" + std::to_string(entry.blocking.columns) + ' '));
}

TEST_F(TuningFile, DamageIsNamed) {
  expect_refusal("", "not JSON");
  expect_refusal("[1, 2]", "\"format\"");
  expect_refusal("{\"format\": 1e999}", "too large");
  expect_refusal(std::string(100'000, '['), "nested too deeply");
  expect_refusal(std::string(2'000'000, ' '), "larger than 1 MiB");
  expect_refusal(text_with("\"version\": 1", "\"version\": 7"), "version 7");
  expect_refusal(text_with("\"float\"", "\"\\u001b[2J\""), "\"type\" cannot be \"\\u001b[2J\"");
  expect_refusal(text_with("\"columns\"", "\"colons\""), "no parameter \"colons\"");
  expect_refusal(text_with("\"depth\": ", "\"depth\": -"), "whole number");
  expect_refusal(text_with("\"parameters\"", "\"other\""), "\"parameters\" is missing");
}

TEST_F(TuningFile, EveryTruncationIsRefused) {
  const std::string whole = text();
  for (std::size_t size = 0; size + 1 < whole.size(); ++size) {
    EXPECT_THROW(runtime::parse_tuning(whole.substr(0, size)), InvalidArgument);
  }
}

TEST_F(TuningFile, ANamedFileMustExist) {
  EXPECT_THROW(Context({.tuning_file = folder.path("absent")}), InvalidArgument);
  EXPECT_THROW(Context({.tuning_file = folder.path()}), InvalidArgument);
}

TEST_F(TuningFile, EntriesThatNoLongerApplyAreSkipped) {
  TuningEntry withdrawn = entry;
  withdrawn.blocking.depth += 3;
  TuningEntry before_upgrade = entry;
  before_upgrade.driver += " beta";
  for (const TuningEntry& old : {withdrawn, before_upgrade}) {
    folder.write("old.json", runtime::format_tuning({&old, 1}));
    EXPECT_THAT(log_of_untuned_context(folder.path("old.json")), HasSubstr("skipped float"));
  }
  entry.device = entry.driver = "";
  const std::array entries{entry, withdrawn, before_upgrade};
  EXPECT_EQ(runtime::tuning_for(entries, target)[entry.type], entry.blocking);
}

TEST_F(TuningFile, TheUsersOwnFileNeverStopsAContext) {
  const ScopedVariable home("XDG_CONFIG_HOME", folder.path());
  const ScopedVariable unnamed("CLTILE_TUNING", "");
  std::filesystem::create_directories(folder.path("cltile/tuning-1.json"));
  EXPECT_THAT(log_of_untuned_context(""), HasSubstr("tuning-1.json"));
  std::filesystem::remove(folder.path("cltile/tuning-1.json"));
  for (const std::string& damaged :
       {std::string(), text().substr(0, 60), text_with("\"version\": 1", "\"version\": 7"),
        text_with("\"depth\": ", "\"depth\": 3")}) {
    folder.write("cltile/tuning-1.json", damaged);
    EXPECT_THAT(log_of_untuned_context(""), HasSubstr("tuning-1.json"));
    EXPECT_EQ(folder.read("cltile/tuning-1.json"), damaged);
  }
}

TEST_F(TuningFile, AnotherFamilyKeepsItsDefaults) {
  const Context context = context_with(text());
  plan::Target other = Internals(context).target();
  other.family = other.is_cpu() ? Kernels::local : Kernels::cpu;
  EXPECT_FALSE(plan::tuned_blocking(other, entry.type));
}

// tests/gpu does the same for the other families.
TEST(CpuCandidates, EveryOneIsRight) {
  const Context context({.kernels = Kernels::cpu});
  const bool all = tests_everything();
  Random random(2);
  for (const Type type : all ? tested_types() : std::vector{Type::float32}) {
    for (const plan::Blocking& blocking : candidate_blockings(Internals(context).target(), type)) {
      const Pinned pinned(context, type, blocking);
      const auto k = static_cast<std::size_t>(blocking.depth + 9);
      EXPECT_TRUE(product_is_right(random, random_product(random, type, 67, 29, k), context))
          << runtime::describe(blocking);
    }
  }
}

}  // namespace
}  // namespace cltile::test
