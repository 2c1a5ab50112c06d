#include "tools/formats/output_file.hpp"

#include <cerrno>
#include <optional>
#include <random>
#include <utility>

#include "tools/formats/error.hpp"
#include "tools/formats/temporaries.hpp"

namespace cltile::formats {
namespace {

namespace fs = std::filesystem;

/// The file at the end of a chain of links, which need not exist yet. There is none to replace if
/// the chain names an open descriptor, as /dev/stdout does.
std::optional<fs::path> follow_links(fs::path path) {
  constexpr int most_links = 40;
  for (int links = 0; links < most_links; ++links) {
    std::error_code error;
    const std::string folder = fs::weakly_canonical(path.parent_path(), error).generic_string();
    if (folder.starts_with("/proc/") || folder == "/dev/fd") break;
    const fs::path next = fs::read_symlink(path, error);
    if (error) return path;
    path = path.parent_path() / next;
  }
  return std::nullopt;
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  if (path == "-") {
    file_ = stdout;
    return;
  }
  std::error_code missing;
  const fs::file_status old = fs::status(path, missing);
  const std::optional<fs::path> target = follow_links(path);
  if (!target || (fs::exists(old) && !fs::is_regular_file(old))) {
    open(path, "ab");
    return;
  }
  target_ = *target;
  open_temporary(old);
}

void OutputFile::open_temporary(const fs::file_status& old) {
  if (fs::exists(old)) {
    open(target_, "ab");  // renaming would also replace a file that is protected from writing
    close();
  }
  temporary_ = make_temporary([&] {
    fs::path path =
        target_.parent_path() / fmt::format(".cltile-{:08x}.tmp", std::random_device{}());
    open(path, "wbx");
    return path;
  });
  if (!fs::exists(old)) return;
  std::error_code error;
  const fs::perms wanted = old.permissions() & fs::perms::all;
  // File systems without permissions refuse to set them, but there they are equal already.
  if (fs::status(temporary_, error).permissions() != wanted) {
    fs::permissions(temporary_, wanted, error);
  }
  if (error) fail(error);
}

void OutputFile::open(const fs::path& path, const char* mode) {
  file_ = std::fopen(path.string().c_str(), mode);
  if (file_ == nullptr) fail_with_errno();
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail_with_errno();
}

void OutputFile::commit() {
  if (!close()) fail_with_errno();
  if (temporary_.empty()) return;
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) fail(error);
  discard();
}

bool OutputFile::close() noexcept {
  std::FILE* const file = std::exchange(file_, nullptr);
  if (file == stdout) return std::fflush(file) == 0 && std::ferror(file) == 0;
  return file == nullptr || std::fclose(file) == 0;
}

void OutputFile::discard() noexcept {
  close();
  if (!temporary_.empty()) remove_temporary(std::exchange(temporary_, {}));
}

void OutputFile::fail(std::error_code error) {
  discard();  // a constructor that throws runs no destructor
  throw FileError(fmt::format("{}: cannot write: {}", name_, error.message()));
}

void OutputFile::fail_with_errno() { fail({errno, std::generic_category()}); }

void write_atomically(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace cltile::formats
