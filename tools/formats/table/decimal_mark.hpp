// Whether a table's commas and points can be trusted to be decimal marks.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "tools/formats/table/cells.hpp"

namespace cltile::formats {

/// A table has one decimal mark. The usual one for its delimiter (the comma with semicolons, else
/// the point) is believed. The other needs a number in which it cannot separate thousands.
class DecimalMark {
 public:
  DecimalMark(char delimiter, std::optional<char> declared)
      : delimiter_(delimiter), declared_(declared) {}

  /// Takes a cell that holds a number. Throws ContentError if it contradicts the others.
  void observe(const Cell& cell, std::size_t line, std::size_t column);
  /// Throws ContentError if the whole table left the mark in doubt.
  void check_settled() const;
  /// Whether the table has decimal commas that neither its delimiter nor the user announced.
  bool assumed_comma() const { return first_.mark == ',' && !is_expected(','); }

 private:
  struct Sighting {
    char mark = 0;
    std::string text;
    std::size_t line = 0;
  };

  bool is_expected(char mark) const {
    return mark == declared_.value_or(delimiter_ == ';' ? ',' : '.');
  }
  void observe_mark(char mark, std::string_view text, std::size_t line);

  char delimiter_;
  std::optional<char> declared_;
  Sighting first_;
  bool settled_ = false;
};

}  // namespace cltile::formats
