#include "host/runtime/disk_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <fstream>
#include <random>
#include <vector>

#include "host/runtime/bundle.hpp"
#include "host/runtime/paths.hpp"
#include "host/runtime/text.hpp"

namespace cltile::runtime {
namespace {

namespace fs = std::filesystem;

constexpr const char* cache_extension = ".cltile-program";

// A name beside `target` that no other process picks. It is removed unless it has been renamed.
struct TemporaryName {
  explicit TemporaryName(fs::path target) : path(std::move(target)) {
    std::random_device random;
    path.replace_extension(
        path_of(fmt::format(".{:08x}{:08x}{}", random(), random(), cache_extension)));
  }
  TemporaryName(const TemporaryName&) = delete;
  TemporaryName& operator=(const TemporaryName&) = delete;
  ~TemporaryName() {
    std::error_code ignored;
    fs::remove(path, ignored);
  }

  fs::path path;
};

}  // namespace

fs::path cache_directory(const ContextOptions& options) {
  if (options.no_disk_cache) return {};
  // Absolute, because the application may change its working directory.
  std::error_code ignored;
  if (!options.cache_directory.empty())
    return fs::absolute(path_of(options.cache_directory), ignored);
  constexpr std::pair<const char*, const char*> conventions[] = {
    {"XDG_CACHE_HOME", "cltile"},
#if defined(_WIN32)
    {"LOCALAPPDATA", "cltile"},
#elif defined(__APPLE__)
    {"HOME", "Library/Caches/cltile"},
#else
    {"HOME", ".cache/cltile"},
#endif
  };
  for (const auto& [variable, folder] : conventions) {
    const fs::path base = path_of(environment(variable));
    if (base.is_absolute()) return base / path_of(folder);
  }
  return {};
}

fs::path DiskCache::file_of(const std::string& key) const {
  return folder_ / path_of(key + cache_extension);
}

bool DiskCache::is_writable() const {
  make_private_folder(folder_);
  return is_ours_alone(folder_) && std::ofstream(TemporaryName(file_of("probe")).path).is_open();
}

// A binary is code that this process will run, so nobody else may have put it there.
std::optional<std::string> DiskCache::load(const std::string& key) const {
  if (!is_ours_alone(folder_)) return std::nullopt;
  try {
    auto program = read_bundle(file_of(key)).programs.extract(key);
    if (program.empty()) return std::nullopt;
    std::error_code ignored;
    fs::last_write_time(file_of(key), fs::file_time_type::clock::now(), ignored);
    return std::move(program.mapped().bytes);
  } catch (const InvalidArgument&) {
    return std::nullopt;
  }
}

void DiskCache::store(const std::string& key,
                      const std::function<std::string()>& binary) const noexcept try {
  if (!is_writable()) return;
  const TemporaryName temporary(file_of(key));
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(temporary.path, std::ios::binary);
  fs::permissions(temporary.path, fs::perms::owner_read | fs::perms::owner_write);
  file << encode_bundle({.programs = {{key, {.bytes = binary()}}}});
  file.close();
  fs::rename(temporary.path, file_of(key));
  trim();
} catch (const std::exception&) {
  // The next process builds it again.
}

// What a killed process left half written ages out like the rest.
void DiskCache::trim() const {
  struct File {
    fs::file_time_type used;
    std::uintmax_t size;
    fs::path path;
  };
  std::vector<File> files;
  std::error_code gone;  // another process may be trimming too
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    File file{entry.last_write_time(gone), entry.file_size(gone), entry.path()};
    if (!gone && file.path.extension() == path_of(cache_extension))
      files.push_back(std::move(file));
  }
  std::ranges::sort(files, std::greater(), &File::used);
  std::uintmax_t total = 0;
  for (const File& file : files) {
    total += file.size;
    if (total > most_bytes_) fs::remove(file.path, gone);
  }
}

}  // namespace cltile::runtime
