#include <fmt/core.h>
#include <windows.h>

#include <array>

#include "bench/harness/system.hpp"
#include "host/runtime/paths.hpp"
#include "host/runtime/text.hpp"

namespace cltile::benchmark {
namespace {

// Such as C:\Users\ALICES~1. AMD's build logs name the temporary folder in this form.
std::filesystem::path short_form(const std::filesystem::path& folder) {
  std::array<wchar_t, MAX_PATH> name{};
  GetShortPathNameW(folder.c_str(), name.data(), MAX_PATH);
  return name.data();
}

// A program may be started without USERNAME, or with another user's.
std::string account_name() {
  std::array<char, 1024> name{};
  auto size = static_cast<DWORD>(name.size());
  GetUserNameA(name.data(), &size);
  return name.data();
}

// COMPUTERNAME stops at 15 characters.
std::string whole_host_name() {
  std::array<char, 256> name{};
  auto size = static_cast<DWORD>(name.size());
  GetComputerNameExA(ComputerNameDnsHostname, name.data(), &size);
  return name.data();
}

}  // namespace

// GetVersionEx answers with the version that the program's manifest names.
std::string operating_system() {
  std::array<char, 32> build{};
  auto size = static_cast<DWORD>(build.size());
  RegGetValueA(HKEY_LOCAL_MACHINE, R"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)",
               "CurrentBuildNumber", RRF_RT_REG_SZ, nullptr, build.data(), &size);
  return fmt::format("Windows, build {}", build.data());
}

// The profile's folder keeps the name that the account first had, and a build log may write its
// path with either slash. So its own name is hidden too.
Identity own_identity() {
  using runtime::environment, runtime::text_of;
  const std::filesystem::path home = runtime::path_of(environment("USERPROFILE"));
  const std::filesystem::path short_home = short_form(home);
  return {.folders = {text_of(home), text_of(short_home), environment("HOME")},
          .users = {account_name(), environment("USERNAME"), text_of(home.filename()),
                    text_of(short_home.filename())},
          .hosts = {environment("COMPUTERNAME"), whole_host_name(), environment("USERDOMAIN"),
                    environment("USERDNSDOMAIN")}};
}

}  // namespace cltile::benchmark
