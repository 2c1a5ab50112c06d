#include "bench/harness/system.hpp"

#include <fmt/core.h>

#include <array>
#include <fstream>
#include <thread>

#include "host/runtime/text.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>
#endif

namespace cltile::benchmark {
namespace {

#ifdef _WIN32

// GetVersionEx answers with the version that the program's manifest names.
std::string operating_system() {
  std::array<char, 32> build{};
  auto size = static_cast<DWORD>(build.size());
  RegGetValueA(HKEY_LOCAL_MACHINE, R"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)",
               "CurrentBuildNumber", RRF_RT_REG_SZ, nullptr, build.data(), &size);
  return fmt::format("Windows, build {}", build.data());
}

void add_account(Identity& identity) {
  identity.hosts.push_back(runtime::environment("COMPUTERNAME"));
  identity.hosts.push_back(runtime::environment("USERDOMAIN"));
}

#else

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

std::string operating_system() {
  constexpr std::string_view key = "PRETTY_NAME=";
  std::string distribution;
  std::ifstream release("/etc/os-release");
  for (std::string line; std::getline(release, line);) {
    if (line.starts_with(key)) distribution = line.substr(key.size()) + ", ";
  }
  std::erase(distribution, '"');
  const utsname names = system_names();
  return fmt::format("{}{} {} {}", distribution, names.sysname, names.release, names.machine);
}

void add_account(Identity& identity) {
  const std::string host = system_names().nodename;
  identity.hosts.insert(identity.hosts.end(), {host, host.substr(0, host.find('.'))});
  if (const passwd* account = getpwuid(getuid())) {
    identity.users.emplace_back(account->pw_name);
    identity.folders.emplace_back(account->pw_dir);
  }
}

#endif

}  // namespace

std::string system_description() {
  return fmt::format("{}, {} threads", operating_system(), std::thread::hardware_concurrency());
}

Identity own_identity() {
  using runtime::environment;
  Identity identity{.folders = {environment("HOME"), environment("USERPROFILE")},
                    .users = {environment("USER"), environment("LOGNAME"), environment("SUDO_USER"),
                              environment("USERNAME")},
                    .hosts = {environment("HOSTNAME")}};
  add_account(identity);
  return identity;
}

}  // namespace cltile::benchmark
