#include "host/runtime/bundle.hpp"

#include <cltile/cltile.h>
#include <fmt/core.h>

#include "host/internals.hpp"
#include "host/ops/catalogue.hpp"
#include "host/ops/copy/plan.hpp"
#include "host/runtime/compiler.hpp"
#include "host/runtime/sources.hpp"
#include "tests/formats/scratch_folder.hpp"
#include "tests/offline/filling.hpp"
#include "tests/support/device_matrix.hpp"
#include "tests/support/errors.hpp"

namespace cltile::test {
namespace {

using runtime::Bundle;
using runtime::ProgramFormat;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Bundle empty_bundle() { return {.target = runtime::identity_of(shared_context().facts())}; }

Context context_with(const Bundle& bundle) {
  const std::string bytes = runtime::encode_bundle(bundle);
  return Context({.bundle = std::as_bytes(std::span(bytes)), .no_compile = true});
}

// Holds the one program that a fill needs.
Bundle bundle_with_fill() {
  const plan::KernelSpec fill =
      plan::copy_kernels(Internals(shared_context()).target(), Type::float32).front();
  const runtime::Compiler compiler(cl::Context(shared_context().opencl_context(), true),
                                   cl::Device(shared_context().device(), true));
  const auto built =
      compiler.from_source(fill, runtime::expanded_source(fill.file()), runtime::without_warnings);
  Bundle bundle = empty_bundle();
  bundle.programs[runtime::program_name(fill)] = {*runtime::source_digest(fill.file()),
                                                  compiler.binary_of(built.kernel)};
  return bundle;
}

std::string log_of_fill_with(const Bundle& bundle, bool no_compile = false) {
  const std::string bytes = runtime::encode_bundle(bundle);
  return log_of_fill({.bundle = std::as_bytes(std::span(bytes)), .no_compile = no_compile});
}

Bundle random_bundle(Random& random) {
  Bundle bundle{static_cast<ProgramFormat>(random() % 3), "a recipe", "a device", "-g"};
  for (auto count = random() % 4; count > 0; --count) {
    auto& [source, program] = bundle.programs[std::to_string(random())];
    source = runtime::digest_of(std::to_string(random()));
    for (auto size = random() % 40; size > 0; --size) program += static_cast<char>(random());
  }
  return bundle;
}

TEST(BundleFormat, KeepsAnyBytesAndRefusesEveryCutOrChangedBit) {
  Random random(1);
  for (int round = 0; round < 8; ++round) {
    const Bundle bundle = random_bundle(random);
    const std::string bytes = runtime::encode_bundle(bundle);
    EXPECT_TRUE(runtime::decode_bundle(bytes) == bundle);
    EXPECT_REFUSED(runtime::decode_bundle(bytes + '\n'), "damaged");
    for (std::size_t place = 0; place < bytes.size(); ++place) {
      EXPECT_REFUSED(runtime::decode_bundle(bytes.substr(0, place)), "truncated");
      std::string changed = bytes;
      changed[place] = static_cast<char>(changed[place] ^ (1 << random() % 8));
      EXPECT_THROW(runtime::decode_bundle(changed), InvalidArgument) << place;
    }
  }
}

TEST(BundleFormat, RefusesTextThatWouldSteerATerminal) {
  EXPECT_REFUSED(runtime::decode_bundle(runtime::encode_bundle({.target = "\x1b[2J"})),
                 "malformed");
}

TEST(Bundle, ABadFileIsRefusedByName) {
  const ScratchFolder folder;
  const std::string good = runtime::encode_bundle(empty_bundle());
  const auto expect_refused = [&](const std::string& name, const std::string& cause) {
    EXPECT_REFUSED(Context({.bundle_file = folder.path(name)}), folder.path(name) + ": " + cause);
  };
  folder.write("cut", good.substr(0, good.size() - 5));
  expect_refused("cut", "it is truncated");
  folder.write("changed", good.substr(0, good.size() - 1) + '?');
  expect_refused("changed", "it is damaged: its checksum");
  folder.write("newer", "cltile-bundle 3 and so on");
  expect_refused("newer", "its format has version 3");
  folder.write("table", "1,2\n3,4\n");
  expect_refused("table", "it is not a bundle");
  expect_refused("absent", "No such file");
  expect_refused("", "Is a directory");

  constexpr std::uintmax_t huge = std::uintmax_t{1} << 32;
  const std::string header = fmt::format("cltile-bundle 1 {} {:032}\n", huge, 0);
  folder.write("huge", header);
  std::filesystem::resize_file(folder.path("huge"), header.size() + huge);
  expect_refused("huge", "it is larger than 1 GiB");
}

TEST(Bundle, AProgramIsUsedForAsLongAsItsOwnSourceMatches) {
  Bundle bundle = bundle_with_fill();
  runtime::StoredProgram& fill = bundle.programs.begin()->second;
  bundle.programs["old in a/withdrawn.cl with -DGROUP=1"] = {"", "?"};
  for (const bool no_compile : {false, true}) {
    EXPECT_THAT(log_of_fill_with(bundle, no_compile),
                AllOf(HasSubstr("1 of its 2 programs"), HasSubstr("from the bundle")));
  }
  const Context context = context_with(bundle);
  EXPECT_ERROR(warm_up(context, {"rank1"}, {Type::float32}), BuildError, "compile --from");

  fill.source = runtime::digest_of("another source");
  EXPECT_THAT(log_of_fill_with(bundle),
              AllOf(HasSubstr("2 of its 2 programs"), Not(HasSubstr("from the bundle"))));
  EXPECT_REFUSED(context_with(bundle), "it is stale");
  EXPECT_REFUSED(context_with(bundle), "compile --from");
}

TEST(Bundle, OneForAnotherDriverOpensUnlessCompilingIsForbidden) {
  DeviceFacts other = shared_context().facts();
  other.driver += ".1";
  Bundle foreign = bundle_with_fill();
  foreign.target = runtime::identity_of(other);
  EXPECT_THAT(log_of_fill_with(foreign),
              AllOf(HasSubstr("is foreign"), Not(HasSubstr("from the bundle"))));
  EXPECT_REFUSED(context_with(foreign), "it is foreign: it is for " + foreign.target);
  EXPECT_REFUSED(context_with(foreign), "compile --from");
}

TEST(Bundle, AMissingProgramIsNamedAndNothingTakesItsPlace) {
  const Context context = context_with(empty_bundle());
  const Matrix<float> a(context, 40, 40);
  const Matrix<float> c(context, 40, 40);
  EXPECT_ERROR(gemm(context, 1, a, a, 0, c), BuildError, " in gemm/");
  EXPECT_ERROR(gemm(context, 1, a, a, 0, c), BuildError, "the bundle in memory lacks it");
  EXPECT_ERROR(invert(context, a, c), BuildError, " in elimination/");
  EXPECT_ERROR(warm_up(context, {"rank1"}, {Type::float32}), BuildError, " in rank1/");
  EXPECT_THAT(fallbacks(context), testing::IsEmpty());
}

TEST(Bundle, AProgramThatTheDriverRefusesIsCompiledOnlyIfThatIsAllowed) {
  Bundle bundle = empty_bundle();
  for (const auto& kernel :
       plan::copy_kernels(Internals(shared_context()).target(), Type::float32)) {
    bundle.programs[runtime::program_name(kernel)] = {*runtime::source_digest(kernel.file()),
                                                      std::string(256, '?')};
  }
  EXPECT_ERROR(expect_fill_works(context_with(bundle)), BuildError, "cannot load fill in copy/");
  EXPECT_ERROR(expect_fill_works(context_with(bundle)), BuildError, "compile --from");
  EXPECT_THAT(log_of_fill_with(bundle), HasSubstr("the driver refused"));
}

TEST(Bundle, LoadsThroughTheCInterface) {
  const std::string bytes = runtime::encode_bundle(empty_bundle());
  cltile_context_options options{};
  options.bundle_data = bytes.data();
  options.no_compile = 1;
  cltile_context* context = nullptr;
  EXPECT_EQ(cltile_context_create(nullptr, &options, &context), CLTILE_INVALID_ARGUMENT);
  options.bundle_size = bytes.size();
  ASSERT_EQ(cltile_context_create(nullptr, &options, &context), CLTILE_OK);
  EXPECT_EQ(cltile_warm_up(context, nullptr, CLTILE_FLOAT), CLTILE_BUILD_ERROR);
  EXPECT_THAT(cltile_last_error(), testing::HasSubstr("lacks it"));
  EXPECT_EQ(cltile_warm_up(context, "gemv", CLTILE_FLOAT), CLTILE_INVALID_ARGUMENT);
  EXPECT_EQ(cltile_warm_up(nullptr, "gemm", CLTILE_FLOAT), CLTILE_INVALID_ARGUMENT);
  cltile_context_destroy(context);
}

TEST(BundleContents, IncludeTheKernelsPlannedUnderALowerLimit) {
  DeviceFacts facts = shared_context().facts();
  facts.max_group_size = 256;
  const plan::Target target = plan::make_target(facts, {.kernels = Kernels::local});
  const std::array<std::string_view, 1> operations{"gemm"};
  const std::array types{Type::float32};
  std::vector<plan::KernelSpec> built;
  ops::build_every_choice(std::array{target, target}, operations, types, [&](auto kernels) {
    built.insert(built.end(), kernels.begin(), kernels.end());
    return std::vector<plan::Count>(kernels.size(), 32);
  });

  plan::Target lowered = target;
  lowered.max_group_size = 32;
  ASSERT_NE(ops::kernels_for(target, operations, types),
            ops::kernels_for(lowered, operations, types));
  for (const plan::Target& planned_for : {target, lowered}) {
    for (const plan::KernelSpec& kernel : ops::kernels_for(planned_for, operations, types)) {
      EXPECT_EQ(std::ranges::count(built, kernel), 1) << runtime::program_name(kernel);
    }
  }
}

}  // namespace
}  // namespace cltile::test
