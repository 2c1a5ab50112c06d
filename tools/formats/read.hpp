// Reading a matrix file: Matrix Market, NumPy, or a table of text.
#pragma once

#include <cstddef>
#include <functional>
#include <istream>
#include <limits>
#include <optional>
#include <string>

#include "tools/formats/error.hpp"
#include "tools/formats/host_matrix.hpp"

namespace cltile::formats {

/// Settles what a table of text leaves open.
struct TableOptions {
  /// '.' or ','. By default the file's numbers must show which it is.
  std::optional<char> decimal_mark{};
  /// This many lines are headers even if they look like data.
  std::size_t header_lines = 0;
};

struct ReadOptions {
  /// By default the file's own type, or double. A complex file makes a real type complex.
  std::optional<Type> type{};
  /// A larger matrix is refused before it is allocated.
  std::size_t max_bytes = std::numeric_limits<std::ptrdiff_t>::max();
  TableOptions table{};
  /// Told of everything that was skipped or assumed.
  std::function<void(const std::string& note)> note = [](const std::string&) {};
};

/// Gives the memory that the reader fills, such as a mapped device buffer. Called once.
using Allocate = std::function<void*(const Shape&)>;

/// Reads a file, or standard input for "-". Throws FileError.
Shape read_file(const std::string& path, const ReadOptions& options, const Allocate& allocate);

/// `name` is for messages. Its extension, or else the contents, gives the format.
Shape read_stream(std::istream& stream, const std::string& name, const ReadOptions& options,
                  const Allocate& allocate);

/// A path as messages give it.
std::string input_name(const std::string& path);

}  // namespace cltile::formats
