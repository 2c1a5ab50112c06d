#include "tools/formats/read.hpp"

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "tools/formats/market_header.hpp"
#include "tools/formats/matrix_market.hpp"
#include "tools/formats/npy.hpp"
#include "tools/formats/table.hpp"

namespace cltile::formats {

std::string input_name(const std::string& path) { return path == "-" ? "standard input" : path; }

Shape read_file(const std::string& path, const ReadOptions& options, const Allocate& allocate) {
  if (path == "-") return read_stream(std::cin, input_name(path), options, allocate);
  std::ifstream file(path, std::ios::binary);
  file.peek();  // a folder opens, and fails only here
  if (!file.is_open() || file.bad()) {
    throw FileError(
        fmt::format("{}: cannot read: {}", path, std::generic_category().message(errno)));
  }
  file.clear();
  return read_stream(file, path, options, allocate);
}

Shape read_stream(std::istream& stream, const std::string& name, const ReadOptions& options,
                  const Allocate& allocate) try {
  if (stream.peek() == std::istream::traits_type::eof()) throw ContentError(1, "the file is empty");
  const std::optional<Format> format = format_of(name);
  Destination destination(name, options, allocate);
  if (format == Format::npy || looks_like_npy(stream)) {
    read_npy(stream, destination);
  } else if (Lines lines(stream);
             format == Format::matrix_market || starts_with_banner(lines.upcoming())) {
    read_matrix_market(lines, destination);
  } else {
    read_table(lines, options.table, destination);
  }
  return destination.finish();
} catch (const ContentError& error) {
  throw error.in_file(name);
}

}  // namespace cltile::formats
