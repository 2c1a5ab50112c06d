// The test programs' entry point. It keeps them away from the user's program cache and tuning file.
#include <gmock/gmock.h>

#include <cstdlib>

int main(int argc, char** argv) {
  setenv("XDG_CONFIG_HOME", TEST_HOME "/config", 1);
  setenv("XDG_DATA_HOME", TEST_HOME "/data", 1);
  setenv("CLTILE_CACHE_DIR", TEST_HOME "/cache", 1);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
