// Where the reader of any format puts what it finds.
#pragma once

#include <cstddef>
#include <string>

#include "tools/formats/read.hpp"

namespace cltile::formats {

class Destination {
 public:
  Destination(const std::string& name, const ReadOptions& options, const Allocate& allocate)
      : name_(name), options_(options), allocate_(allocate) {}

  /// The file's shape in the type that was asked for. Throws, naming `line`, if it is too large.
  Shape checked(Shape in_file, std::size_t line) const;
  /// Allocates the matrix, whose elements hold no particular values.
  HostMatrix& create(const Shape& in_file, std::size_t line);
  /// Counts values that were already too small for a double.
  void count_underflows(std::size_t count) { underflows_ += count; }
  const std::string& name() const { return name_; }
  void note(const std::string& text) const { options_.note(name_ + ": " + text); }
  /// The matrix's shape, after the last notes on it.
  Shape finish() const;

 private:
  const std::string& name_;
  const ReadOptions& options_;
  const Allocate& allocate_;
  HostMatrix matrix_{{}, nullptr};
  std::size_t underflows_ = 0;
};

}  // namespace cltile::formats
