#include "tools/formats/mat/memory_file.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

#include "tools/formats/error.hpp"
#include "tools/formats/input.hpp"

namespace cltile::formats {
namespace {

std::FILE* open_in_memory() {
#ifdef __linux__
  return fdopen(memfd_create("cltile", MFD_CLOEXEC), "wb");
#else
  errno = ENOTSUP;
  return nullptr;
#endif
}

}  // namespace

MemoryFile::MemoryFile(std::istream& stream) : file_(open_in_memory(), std::fclose) {
  std::string block(1 << 16, '\0');
  while (file_ && stream.good() && std::ferror(file_.get()) == 0) {
    std::fwrite(block.data(), 1, read_bytes(stream, block), file_.get());
  }
  if (!file_ || std::fflush(file_.get()) != 0 || std::ferror(file_.get()) != 0) {
    throw ContentError("cannot hold it in memory: {}; save it as a file of its own",
                       std::generic_category().message(errno));
  }
}

std::string MemoryFile::path() const {
  return fmt::format("/proc/self/fd/{}", fileno(file_.get()));
}

}  // namespace cltile::formats
