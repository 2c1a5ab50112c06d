#include "tools/formats/output_file.hpp"

#include <optional>
#include <random>
#include <utility>

#include "host/runtime/paths.hpp"
#include "tools/formats/error.hpp"
#include "tools/formats/platform.hpp"
#include "tools/formats/temporaries.hpp"

namespace cltile::formats {

namespace fs = std::filesystem;

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  if (path == "-") {
    file_ = stdout;
    return;
  }
  const std::optional<fs::path> target = platform::follow_links(runtime::path_of(path));
  std::error_code missing;
  const fs::file_status old = target ? fs::status(*target, missing) : fs::file_status();
  if (!target || (fs::exists(old) && !fs::is_regular_file(old))) {
    open(platform::open_existing, runtime::path_of(path));
    return;
  }
  target_ = *target;
  open_temporary(fs::exists(old));
}

void OutputFile::open_temporary(bool replaces) {
  if (replaces) {
    // Renaming would also replace a file that is protected from writing.
    open(platform::open_existing, target_);
    close();
  }
  temporary_ = make_temporary([&] {
    const std::string name = fmt::format(".cltile-{:08x}.tmp", std::random_device{}());
    fs::path path = target_.parent_path() / runtime::path_of(name);
    open(platform::open_new, path);
    return path;
  });
  std::error_code error;
  if (replaces) platform::copy_permissions(target_, temporary_, error);
  if (error) fail(error);
}

void OutputFile::open(Opener* opener, const fs::path& path) {
  std::error_code error;
  file_ = opener(path, error);
  if (error) fail(error);
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size())
    fail(platform::write_error());
}

void OutputFile::commit() {
  if (!close()) fail(platform::write_error());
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

void write_atomically(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace cltile::formats
