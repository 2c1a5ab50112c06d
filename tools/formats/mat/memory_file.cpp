#include "tools/formats/mat/memory_file.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <cerrno>
#include <system_error>

#include "tools/formats/error.hpp"
#include "tools/formats/input.hpp"

namespace cltile::formats {

void MemoryFile::open() {
#ifdef __linux__
  const int descriptor = memfd_create("cltile", MFD_CLOEXEC);
  path_ = fmt::format("/proc/self/fd/{}", descriptor);
  file_.reset(fdopen(descriptor, "wb"));
#else
  path_ = folder_.emplace().path("copy");
  file_.reset(std::fopen(path_.c_str(), "wb"));
#endif
}

MemoryFile::MemoryFile(std::istream& stream) {
  open();
  std::string block(1 << 16, '\0');
  while (file_ && stream.good() && std::ferror(file_.get()) == 0) {
    std::fwrite(block.data(), 1, read_bytes(stream, block), file_.get());
  }
  if (!file_ || std::fflush(file_.get()) != 0 || std::ferror(file_.get()) != 0) {
    throw ContentError("cannot keep a copy of it: {}; save it as a file of its own",
                       std::generic_category().message(errno));
  }
}

}  // namespace cltile::formats
