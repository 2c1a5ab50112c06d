#include "tools/formats/octave/octave_lines.hpp"

#include <algorithm>

#include "tools/formats/error.hpp"
#include "tools/formats/number.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {

std::optional<std::string_view> octave_value(std::string_view line, std::string_view key) {
  if (!take_prefix(line, "#") && !take_prefix(line, "%")) return std::nullopt;
  skip_blanks(line);
  if (!take_prefix(line, key) || !take_prefix(line, ":")) return std::nullopt;
  return trimmed(line);
}

std::string_view OctaveLines::peek() {
  for (skip_blanks(rest_); rest_.empty(); skip_blanks(rest_)) {
    const std::optional<std::string_view> line = lines_.next();
    if (!line) break;
    rest_ = *line;
  }
  return rest_;
}

bool OctaveLines::at_end() { return peek().empty() || octave_value(rest_, "name"); }

void OctaveLines::skip_string(std::size_t size) {
  skip_line();
  // Its last line also holds the ending that Octave adds.
  const std::size_t start = lines_.offset();
  while (lines_.offset() - start <= size && lines_.next()) {
  }
}

std::optional<std::string_view> OctaveLines::take(std::string_view key) {
  const std::optional<std::string_view> value = octave_value(peek(), key);
  if (value) skip_line();
  return value;
}

std::size_t OctaveLines::take_count(std::string_view key) {
  if (const std::optional<std::string_view> value = take(key)) return as_count(*value);
  throw ContentError(number(), "Octave's \"# {}:\" is missing before {}", key, excerpt(rest_));
}

std::vector<std::size_t> OctaveLines::take_sides() {
  if (!octave_value(peek(), "ndims")) return {take_count("rows"), take_count("columns")};
  std::vector<std::size_t> sides;
  for (std::size_t left = take_count("ndims"); left > 0; --left) {
    sides.push_back(as_count(take_word()));
  }
  return sides;
}

std::string_view OctaveLines::take_word() {
  while (!at_end() && (rest_[0] == '#' || rest_[0] == '%')) skip_line();
  if (!at_end()) return formats::take_word(rest_);
  throw ContentError(number(), "the variable is truncated: it has fewer values than it declares");
}

std::size_t OctaveLines::as_count(std::string_view text) const {
  if (const std::optional<std::size_t> count = parse_count(text)) return *count;
  throw ContentError(number(), "{} is not a count", excerpt(text));
}

}  // namespace cltile::formats
