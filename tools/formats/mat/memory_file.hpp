// A stream's bytes under a path, for a library that opens only paths. On Linux they stay in memory,
// and elsewhere they go to a temporary file.
#pragma once

#include <cstdio>
#include <istream>
#include <memory>
#include <optional>
#include <string>

#include "tools/formats/work_folder.hpp"

namespace cltile::formats {

class MemoryFile {
 public:
  explicit MemoryFile(std::istream& stream);

  const std::string& path() const { return path_; }

 private:
  void open();

  std::optional<WorkFolder> folder_;
  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace cltile::formats
