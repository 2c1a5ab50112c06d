#include "tools/formats/read.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>

#include "host/runtime/paths.hpp"
#include "tools/formats/reader.hpp"

namespace cltile::formats {

std::string input_name(const std::string& path) { return path == "-" ? "standard input" : path; }

Location locate(const std::string& path) {
  const std::size_t drive = runtime::path_of(path).root_name().string().size();
  for (std::size_t end = path.size(); end > drive && end != path.npos;
       end = path.rfind(':', end - 1)) {
    const std::string file = path.substr(0, end);
    std::error_code missing;
    const std::filesystem::file_status status =
        std::filesystem::status(runtime::path_of(file), missing);
    if (exists(status) && !is_directory(status)) {
      return {file, path.substr(std::min(end + 1, path.size()))};
    }
  }
  return {path};
}

Shape read_file(const std::string& path, const ReadOptions& options, const Allocate& allocate) {
  if (path == "-") return read_stream(std::cin, {input_name(path)}, options, allocate);
  const Location location = locate(path);
  const std::filesystem::path source = runtime::path_of(location.file);
  std::ifstream file(source, std::ios::binary);
  if (!file.is_open()) {
    const int cause = errno;  // for a folder, Windows says only that access is denied
    std::error_code ignored;
    const bool is_folder = std::filesystem::is_directory(source, ignored);
    throw FileError(fmt::format("{}: cannot read: {}", location.file,
                                std::generic_category().message(is_folder ? EISDIR : cause)));
  }
  return Reader(options, allocate).read(file, location, std::filesystem::is_regular_file(source));
}

Shape read_stream(std::istream& stream, const Location& location, const ReadOptions& options,
                  const Allocate& allocate) {
  return Reader(options, allocate).read(stream, location, false);
}

}  // namespace cltile::formats
