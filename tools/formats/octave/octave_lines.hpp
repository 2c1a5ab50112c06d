// The lines of Octave's text format: `# key: value`, and the words between them.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "tools/formats/lines.hpp"

namespace cltile::formats {

/// The value, if the line is `# key: value`.
std::optional<std::string_view> octave_value(std::string_view line, std::string_view key);

/// Looks one line ahead. Text that it returns is valid until the next call.
class OctaveLines {
 public:
  explicit OctaveLines(Lines& lines) : lines_(lines) {}

  std::size_t number() const { return lines_.number(); }

  /// The rest of the next line that is not blank. It is empty at the end of the file.
  std::string_view peek();
  /// Whether the variable's text is over.
  bool at_end();
  void skip_line() { rest_ = {}; }
  /// Skips the lines that hold a string of this many bytes, whatever they look like.
  void skip_string(std::size_t size);

  /// Takes the next line if it has this key.
  std::optional<std::string_view> take(std::string_view key);
  /// Takes a line that must have this key and a count.
  std::size_t take_count(std::string_view key);
  /// Takes `rows` and `columns`, or `ndims` and the line after it.
  std::vector<std::size_t> take_sides();
  /// Takes a word, which the variable must still have.
  std::string_view take_word();

 private:
  std::size_t as_count(std::string_view text) const;

  Lines& lines_;
  std::string_view rest_;
};

}  // namespace cltile::formats
