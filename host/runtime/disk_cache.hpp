// Built programs kept between runs, a file each. No failure here fails a call: a file that cannot
// be read is built again, and one that cannot be written is done without.
#pragma once

#include <cltile/context.hpp>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "host/plan/numbers.hpp"

namespace cltile::runtime {

/// The folder that the options or the system's convention choose. Empty where there is none.
std::filesystem::path cache_directory(const ContextOptions& options);

/// Any number of threads and processes may share a folder.
class DiskCache {
 public:
  /// Keeps to a folder of its own inside `directory`, which therefore may hold anything else.
  explicit DiskCache(const std::filesystem::path& directory,
                     std::uintmax_t most_bytes = 256 * plan::mebibyte)
      : folder_(directory / u8"programs"), most_bytes_(most_bytes) {}

  /// Makes the folder if it can.
  bool is_writable() const;
  /// A key is a digest. Gives only bytes that have passed their checksum.
  std::optional<std::string> load(const std::string& key) const;
  /// Asks for the binary, which can be costly, only if it can be written. Then removes the least
  /// recently used files until the rest fit.
  void store(const std::string& key, const std::function<std::string()>& binary) const noexcept;

 private:
  std::filesystem::path file_of(const std::string& key) const;
  void trim() const;

  std::filesystem::path folder_;
  std::uintmax_t most_bytes_;
};

}  // namespace cltile::runtime
