// Changing the environment.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace cltile::test {

/// An empty value removes the variable.
inline void set_variable(const char* name, const std::string& value) {
#ifdef _WIN32
  _wputenv_s(std::filesystem::path(name).c_str(),
             std::filesystem::path(std::u8string(value.begin(), value.end())).c_str());
#else
  value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
#endif
}

}  // namespace cltile::test
