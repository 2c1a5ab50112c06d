#include <fmt/core.h>
#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <fstream>

#include "bench/harness/system.hpp"
#include "host/runtime/text.hpp"

namespace cltile::benchmark {
namespace {

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

}  // namespace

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

Identity own_identity() {
  using runtime::environment;
  const std::string host = system_names().nodename;
  Identity identity{
      .folders = {environment("HOME")},
      .users = {environment("USER"), environment("LOGNAME"), environment("SUDO_USER")},
      .hosts = {host, host.substr(0, host.find('.'))}};
  if (const passwd* account = getpwuid(getuid())) {
    identity.users.emplace_back(account->pw_name);
    const std::string_view details = account->pw_gecos;  // starts with the full name
    identity.users.emplace_back(details.substr(0, details.find(',')));
    identity.folders.emplace_back(account->pw_dir);
  }
  return identity;
}

}  // namespace cltile::benchmark
