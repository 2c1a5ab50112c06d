// The header of a .npy file: a magic string, a version, and a Python dictionary.
#pragma once

#include <cstddef>
#include <istream>
#include <string>
#include <string_view>

#include "tools/formats/host_matrix.hpp"

namespace cltile::formats {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
  Shape shape;           ///< integers count as double
  std::string dtype;     ///< the kind and size, such as "f8"
  bool swapped = false;  ///< the byte order is not this machine's
};

/// Leaves the stream at the first element.
NpyHeader read_npy_header(std::istream& stream);

/// Whether the first bytes of a .npy file declare an array of strings.
bool declares_strings(std::string_view start);

/// The header for elements in this machine's byte order.
std::string npy_header_for(const Shape& shape);

/// The dtype that stores `type` as it is.
std::string_view npy_dtype(Type type);

}  // namespace cltile::formats
