#include "tools/formats/read.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>

#include "tools/formats/market/market_header.hpp"
#include "tools/formats/market/matrix_market.hpp"
#include "tools/formats/npy/npy.hpp"
#include "tools/formats/octave/octave.hpp"
#include "tools/formats/table/table.hpp"
#include "tools/formats/unicode.hpp"

namespace cltile::formats {
namespace {

void refuse_name(const Location& location) {
  if (location.matrix.empty()) return;
  throw ContentError(ContentError::no_line, "its format has no names, so leave out :{}",
                     location.matrix);
}

void read_text(std::istream& stream, const Location& location, const ReadOptions& options,
               Destination& destination) {
  Lines lines(stream);
  if (looks_like_octave(lines.upcoming())) return read_octave(lines, location.matrix, destination);
  refuse_name(location);
  if (format_of(location.file) == Format::matrix_market || starts_with_banner(lines.upcoming())) {
    return read_matrix_market(lines, destination);
  }
  read_table(lines, options, destination);
}

}  // namespace

std::string input_name(const std::string& path) { return path == "-" ? "standard input" : path; }

Location locate(const std::string& path) {
  const std::size_t drive = std::filesystem::path(path).root_name().string().size();
  for (std::size_t end = path.size(); end > drive && end != path.npos;
       end = path.rfind(':', end - 1)) {
    const std::string file = path.substr(0, end);
    std::error_code missing;
    const std::filesystem::file_status status = std::filesystem::status(file, missing);
    if (exists(status) && !is_directory(status)) {
      return {file, path.substr(std::min(end + 1, path.size()))};
    }
  }
  return {path};
}

Shape read_file(const std::string& path, const ReadOptions& options, const Allocate& allocate) {
  if (path == "-") return read_stream(std::cin, {input_name(path)}, options, allocate);
  const Location location = locate(path);
  std::ifstream file(location.file, std::ios::binary);
  if (!file.is_open()) {
    throw FileError(
        fmt::format("{}: cannot read: {}", location.file, std::generic_category().message(errno)));
  }
  return read_stream(file, location, options, allocate);
}

Shape read_stream(std::istream& stream, const Location& location, const ReadOptions& options,
                  const Allocate& allocate) try {
  Input input(source_of(stream));
  if (input.start().empty()) throw ContentError(1, "the file is empty");
  Destination destination(location.file, options, allocate);
  if (format_of(location.file) == Format::npy || looks_like_npy(input.start())) {
    refuse_name(location);
    read_npy(input, destination);
  } else if (const char* const encoding = wide_encoding(input.start())) {
    Input text(as_utf8(input, encoding));
    read_text(text, location, options, destination);
  } else {
    read_text(input, location, options, destination);
  }
  return destination.finish();
} catch (const ContentError& error) {
  throw error.in_file(location.file);
}

}  // namespace cltile::formats
