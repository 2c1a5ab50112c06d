// Output that replaces a file completely or not at all.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace cltile::formats {

/// Writes beside the target and renames at `commit`, following symbolic links and keeping the old
/// file's permissions. Devices, pipes and "-" (standard output) are written directly.
/// Every failure, such as a full disk or a closed pipe, throws FileError.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Without `commit`, leaves the target as it was.
  ~OutputFile() { discard(); }

  const std::string& name() const { return name_; }
  void write(std::string_view bytes);
  void commit();

 private:
  using Opener = std::FILE*(const std::filesystem::path&, std::error_code&);

  void open(Opener* opener, const std::filesystem::path& path);
  void open_temporary(bool replaces);
  bool close() noexcept;
  void discard() noexcept;
  [[noreturn]] void fail(std::error_code error);

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;  // empty when writing directly
  std::FILE* file_ = nullptr;
};

/// Writes a whole file through an OutputFile.
void write_atomically(const std::string& path, std::string_view bytes);

}  // namespace cltile::formats
