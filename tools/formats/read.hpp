// Reading a matrix file: its contents choose the reader.
#pragma once

#include <cstddef>
#include <functional>
#include <istream>
#include <limits>
#include <optional>
#include <string>

#include "tools/formats/error.hpp"
#include "tools/formats/host_matrix.hpp"
#include "tools/formats/labels.hpp"

namespace cltile::formats {

/// Settles what a table of text leaves open.
struct TableOptions {
  /// '.' or ','. By default the file's numbers must show which it is.
  std::optional<char> decimal_mark{};
  /// This many lines are headers even if they look like data.
  std::optional<std::size_t> header_lines{};
  /// This many columns label the rows. By default the header and the labels must show it.
  std::optional<std::size_t> label_columns{};
};

struct ReadOptions {
  /// By default the file's own type, or double. A complex file makes a real type complex.
  std::optional<Type> type{};
  /// A larger matrix is refused before it is allocated.
  std::size_t max_bytes = std::numeric_limits<std::ptrdiff_t>::max();
  /// How far a compressed file may expand beyond 100 times its size.
  std::size_t expansion_slack = std::size_t{256} << 20;
  TableOptions table{};
  /// If not null, receives the labels of a table that has them for both its rows and its columns.
  Labels* labels = nullptr;
  /// Told of everything that was skipped or assumed.
  std::function<void(const std::string& note)> note = [](const std::string&) {};
};

/// Gives the memory that the reader fills, such as a mapped device buffer. Called once.
using Allocate = std::function<void*(const Shape&)>;

/// A file and one of the matrices in it.
struct Location {
  std::string file;
  std::string matrix{};  ///< empty for the only one
};

/// Splits `data.mat:cov`. A colon that belongs to an existing file's name, or to a drive, stays.
Location locate(const std::string& path);

/// Reads a file, with or without `:name`, or standard input for "-". Throws FileError.
Shape read_file(const std::string& path, const ReadOptions& options, const Allocate& allocate);

/// The file's name is for messages, and its extension settles what the contents leave open.
Shape read_stream(std::istream& stream, const Location& location, const ReadOptions& options,
                  const Allocate& allocate);

/// A path as messages give it.
std::string input_name(const std::string& path);

}  // namespace cltile::formats
