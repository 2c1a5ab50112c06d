#include <fmt/core.h>
#include <windows.h>

#include <array>

#include "bench/harness/system.hpp"
#include "host/runtime/text.hpp"

namespace cltile::benchmark {

// GetVersionEx answers with the version that the program's manifest names.
std::string operating_system() {
  std::array<char, 32> build{};
  auto size = static_cast<DWORD>(build.size());
  RegGetValueA(HKEY_LOCAL_MACHINE, R"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)",
               "CurrentBuildNumber", RRF_RT_REG_SZ, nullptr, build.data(), &size);
  return fmt::format("Windows, build {}", build.data());
}

Identity own_identity() {
  using runtime::environment;
  return {.folders = {environment("USERPROFILE"), environment("HOME")},
          .users = {environment("USERNAME")},
          .hosts = {environment("COMPUTERNAME"), environment("USERDOMAIN")}};
}

}  // namespace cltile::benchmark
