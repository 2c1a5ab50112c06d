// The test programs' entry point. It keeps them away from the user's program cache and tuning file.
#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/support/places.hpp"

int main(int argc, char** argv) {
  const std::string home = cltile::test::place("HOME", TEST_HOME);
  setenv("XDG_CONFIG_HOME", (home + "/config").c_str(), 1);
  setenv("XDG_DATA_HOME", (home + "/data").c_str(), 1);
  setenv("CLTILE_CACHE_DIR", (home + "/cache").c_str(), 1);
  // Storing a program makes PoCL compile it once more.
  setenv("CLTILE_NO_CACHE", "1", 0);
  // A broken kernel would otherwise pass its tests on the family behind it.
  setenv("CLTILE_NO_FALLBACK", "1", 1);
  testing::InitGoogleMock(&argc, argv);
  // A test program that a test starts must not add its cases to this one's report.
  unsetenv("GTEST_OUTPUT");
  return RUN_ALL_TESTS();
}
