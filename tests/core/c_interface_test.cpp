#include "tests/core/c_interface.h"

#include <thread>

#include "tests/support/raw_buffer.hpp"

namespace cltile::test {
namespace {

void expect_to_pass(c_check& check) {
  const RawBuffer buffer(std::vector<float>(12));
  cltile_context* context = nullptr;
  ASSERT_EQ(cltile_context_create(shared_context().queue(), nullptr, &context), CLTILE_OK);
  EXPECT_STREQ(check(context, buffer.get()), nullptr);
  cltile_context_destroy(context);
}

TEST(FromC, Views) { expect_to_pass(c_views); }
TEST(FromC, EdgeOperations) { expect_to_pass(c_operations); }
TEST(FromC, Inversion) { expect_to_pass(c_inversion); }
TEST(FromC, Events) { expect_to_pass(c_events); }
TEST(FromC, NullPointers) { expect_to_pass(c_null_pointers); }
TEST(FromC, OptionsAndScratch) { expect_to_pass(c_options_and_scratch); }

TEST(FromC, EachThreadHasItsOwnLastError) {
  cltile_matrix_block(nullptr, 0, 0, 0, 0, nullptr);
  const std::string own = cltile_last_error();
  std::thread([] {
    EXPECT_STREQ(cltile_last_error(), "");
    cltile_release_scratch(nullptr);
    EXPECT_STREQ(cltile_last_error(), "context is null");
  }).join();
  EXPECT_EQ(cltile_last_error(), own);
}

}  // namespace
}  // namespace cltile::test
