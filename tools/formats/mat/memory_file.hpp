// A stream's bytes under a path, for a library that opens only paths. They stay in memory.
#pragma once

#include <cstdio>
#include <istream>
#include <memory>
#include <string>

namespace cltile::formats {

class MemoryFile {
 public:
  /// Throws ContentError on systems other than Linux.
  explicit MemoryFile(std::istream& stream);

  std::string path() const;

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace cltile::formats
