// libmatio writes only to a path, from a copy of the matrix. This streams to any sink.
#include <matio.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include "tools/formats/mat/mat.hpp"

namespace cltile::formats {
namespace {

template <class T>
void append_stored(std::string& bytes, T value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string mat_words(std::initializer_list<std::size_t> words) {
  std::string bytes;
  for (const std::size_t word : words) append_stored(bytes, static_cast<std::uint32_t>(word));
  return bytes;
}

std::string mat_padding(std::size_t size) { return std::string(-size % 8, '\0'); }

std::string mat_element(matio_types type, std::string_view data) {
  return mat_words({type, data.size()}).append(data) + mat_padding(data.size());
}

/// The real or the imaginary parts, by columns.
template <class T>
void write_parts(const HostMatrix& matrix, bool imaginary, const Sink& sink) {
  const Shape& shape = matrix.shape();
  std::string column;
  for (std::size_t at = 0; at * shape.rows < shape.count(); ++at, column.clear()) {
    for (std::size_t row = 0; row < shape.rows; ++row) {
      const Number value = matrix.get(shape.index(at / shape.cols, row, at % shape.cols));
      append_stored(column, static_cast<T>(imaginary ? value.imag() : value.real()));
    }
    sink(column);
  }
}

}  // namespace

void write_mat(const HostMatrix& matrix, std::string_view name, const Sink& sink) {
  const Shape& shape = matrix.shape();
  const bool is_double = real_type(shape.type) == Type::float64;  // MATLAB has no half
  const std::size_t parts = is_complex(shape.type) ? 2 : 1;
  const std::size_t part_size = shape.count() * (is_double ? sizeof(double) : sizeof(float));

  const std::size_t kind = is_double ? MAT_C_DOUBLE : MAT_C_SINGLE;
  const std::string sides =
      mat_words({shape.rows, shape.cols}) + (shape.is_batch ? mat_words({shape.batch}) : "");
  const std::string head =
      mat_element(MAT_T_UINT32, mat_words({parts == 2 ? kind | MAT_F_COMPLEX : kind, 0})) +
      mat_element(MAT_T_INT32, sides) + mat_element(MAT_T_INT8, name);
  const std::size_t size = head.size() + parts * (8 + part_size + mat_padding(part_size).size());
  if (std::max({size, shape.rows, shape.cols, shape.batch}) >
      std::numeric_limits<std::int32_t>::max()) {
    throw ContentError("a .mat file is written only below 2 GiB; write .npy");
  }

  std::string header = fmt::format("{:<124}", "MATLAB 5.0 MAT-file, written by cltile");
  append_stored<std::uint16_t>(header, MAT_FT_MAT5);
  append_stored<std::uint16_t>(header, 'M' << 8 | 'I');  // shows the byte order
  sink(header + mat_words({MAT_T_MATRIX, size}) + head);
  for (std::size_t part = 0; part < parts; ++part) {
    sink(mat_words({is_double ? MAT_T_DOUBLE : MAT_T_SINGLE, part_size}));
    (is_double ? write_parts<double> : write_parts<float>)(matrix, part == 1, sink);
    sink(mat_padding(part_size));
  }
}

}  // namespace cltile::formats
