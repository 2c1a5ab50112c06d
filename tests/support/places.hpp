// The folders that tests use. An archive from tools/pack moves them through the environment.
#pragma once

#include <cstdlib>
#include <string>

namespace cltile::test {

/// CLTILE_TEST_<name>, or else the folder that the build chose.
inline std::string place(const std::string& name, const char* as_built) {
  const char* moved = std::getenv(("CLTILE_TEST_" + name).c_str());
  return moved == nullptr ? as_built : moved;
}

}  // namespace cltile::test
