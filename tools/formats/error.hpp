// What goes wrong with a file.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>

namespace cltile::formats {

/// A file could not be read or written. The message names it, and the line where there is one.
class FileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A fault in a file's contents, raised by code that does not know the file's name.
class ContentError : public std::runtime_error {
 public:
  static constexpr std::size_t no_line = 0;

  template <class... Values>
  ContentError(std::size_t line, fmt::format_string<Values...> cause, Values&&... values)
      : std::runtime_error(fmt::format(cause, std::forward<Values>(values)...)), line_(line) {}
  template <class... Values>
  ContentError(fmt::format_string<Values...> cause, Values&&... values)
      : ContentError(no_line, cause, std::forward<Values>(values)...) {}

  std::size_t line() const { return line_; }

  FileError in_file(const std::string& name) const {
    return FileError(line_ == no_line ? fmt::format("{}: {}", name, what())
                                      : fmt::format("{}: line {}: {}", name, line_, what()));
  }

 private:
  std::size_t line_;
};

}  // namespace cltile::formats
