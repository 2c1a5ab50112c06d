#include "bench/harness/selection.hpp"

#include <gmock/gmock.h>

#include <cltile/error.hpp>
#include <set>

namespace cltile::benchmark {
namespace {

std::vector<std::string> selected_names(const Selection& selection) {
  std::vector<std::string> found;
  for (const Case& job : select_cases(selection)) found.push_back(job.name());
  return found;
}

void expect_refusal(const Selection& selection, const std::string& cause) {
  EXPECT_THAT([&] { select_cases(selection); },
              testing::ThrowsMessage<InvalidArgument>(testing::HasSubstr(cause)));
}

TEST(Selection, FullRunHasEveryTypeAndLayoutAndNoCaseTwice) {
  const Selection full{.reach = Reach::full, .random_shapes = 16};
  std::set<Type> types;
  std::set<std::string> layouts;
  for (const Case& job : select_cases(full)) {
    types.insert(job.type);
    if (job.operation == &gemm_operation) layouts.insert(job.layouts);
  }
  EXPECT_EQ(types.size(), all_types.size());
  EXPECT_EQ(layouts.size(), 8);
  const auto all = selected_names(full);
  EXPECT_EQ(std::set(all.begin(), all.end()).size(), all.size());
}

TEST(Selection, DefaultRunHasHalfBatchesSolveAndTheSymmetricForms) {
  const auto all = selected_names({});
  for (const char* start : {"gemm/half/", "gemm/float/batch/", "invert/float/batch/",
                            "solve/float/thin/", "solve/double/", "syrk/", "syr/"}) {
    EXPECT_THAT(all, testing::Contains(testing::StartsWith(start)));
  }
}

TEST(Selection, FiltersKeepTheCasesOfTheFullRun) {
  Selection selection{.reach = Reach::full, .random_shapes = 8};
  const auto all = selected_names(selection);
  selection.types = {"double"};
  selection.kinds = {"random", "network"};
  EXPECT_THAT(selected_names(selection), testing::IsSubsetOf(all));
  selection.seed = 2;
  EXPECT_THAT(selected_names(selection), testing::Not(testing::IsSubsetOf(all)));
}

TEST(Selection, ShapesGoToTheOperationsThatTheyFit) {
  EXPECT_THAT(
      selected_names({.operations = {"gemm", "rank1"}, .shapes = {"9x450x6", "5"}, .batch = 7}),
      testing::ElementsAre("gemm/float/custom/9x450x6/batch=7/rrr",
                           "gemm/float/custom/5x5x5/batch=7/rrr",
                           "rank1/float/custom/5x5/batch=7/r"));
  EXPECT_THAT(selected_names({.shapes = {"2x3x4"}, .layouts = {"all"}}), testing::SizeIs(8));
}

TEST(Selection, NamesWhatItRefuses) {
  expect_refusal({.operations = {"gemv"}}, "no operation \"gemv\"; choose from add, gemm");
  expect_refusal({.types = {"quad"}}, "no type \"quad\"");
  expect_refusal({.kinds = {"cold"}}, "no kind \"cold\"");
  expect_refusal({.layouts = {"rx"}}, "no layout \"rx\"");
  for (const char* shape : {"", "0", "-4", "4x", "x4", "4y4", "99999999999"}) {
    expect_refusal({.shapes = {shape}}, "is not a shape");
  }
  expect_refusal({.batch = 5}, "a batch needs a shape");
  expect_refusal({.random_shapes = 1000000}, "at most");
  expect_refusal({.operations = {"invert"}, .types = {"half"}}, "no case");
}

}  // namespace
}  // namespace cltile::benchmark
