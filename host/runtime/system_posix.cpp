// Paths and the environment, outside Windows.
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "host/runtime/paths.hpp"
#include "host/runtime/text.hpp"

namespace cltile::runtime {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::filesystem::path path_of(std::string_view text) { return text; }

void make_private_folder(const std::filesystem::path& folder) {
  std::filesystem::path partial;
  for (const std::filesystem::path& part : folder) mkdir((partial /= part).c_str(), S_IRWXU);
}

bool is_ours_alone(const std::filesystem::path& folder) {
  struct stat status {};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

}  // namespace cltile::runtime
