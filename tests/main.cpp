// The test programs' entry point. It keeps them away from the user's program cache and tuning file.
#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/support/places.hpp"
#include "tests/support/variables.hpp"

int main(int argc, char** argv) {
  using cltile::test::set_variable;
  const std::string home = cltile::test::place("HOME", TEST_HOME);
  set_variable("XDG_CONFIG_HOME", home + "/config");
  set_variable("XDG_DATA_HOME", home + "/data");
  set_variable("CLTILE_CACHE_DIR", home + "/cache");
  // Storing a program makes PoCL compile it once more.
  if (std::getenv("CLTILE_NO_CACHE") == nullptr) set_variable("CLTILE_NO_CACHE", "1");
  // A broken kernel would otherwise pass its tests on the family behind it.
  set_variable("CLTILE_NO_FALLBACK", "1");
  testing::InitGoogleMock(&argc, argv);
  // A test program that a test starts must not add its cases to this one's report.
  set_variable("GTEST_OUTPUT", "");
  return RUN_ALL_TESTS();
}
