// What the operating system says of itself and of its user.
#pragma once

#include <string>
#include <vector>

namespace cltile::benchmark {

/// Such as "Debian GNU/Linux 12 (bookworm), Linux 6.1.0 x86_64".
std::string operating_system();

/// Text that could tell who made a report. Any entry may be empty.
struct Identity {
  std::vector<std::string> folders, users, hosts;
};

Identity own_identity();

}  // namespace cltile::benchmark
