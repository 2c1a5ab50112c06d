#include "tools/formats/npy/npy_header.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "tools/formats/error.hpp"
#include "tools/formats/input.hpp"
#include "tools/formats/number.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';
constexpr std::size_t longest_npy_header = 1 << 16;

std::string read_header_part(std::istream& stream, std::size_t size) {
  std::string bytes(size, '\0');
  if (read_bytes(stream, bytes) != size) {
    throw ContentError("the file is truncated inside its .npy header");
  }
  return bytes;
}

std::string read_dictionary(std::istream& stream) {
  std::string magic(npy_magic.size(), '\0');
  magic.resize(read_bytes(stream, magic));
  if (!npy_magic.starts_with(magic)) {
    throw ContentError("not a .npy file: it starts with {}", excerpt(magic));
  }
  const int version = static_cast<unsigned char>(read_header_part(stream, 2)[0]);
  if (version < 1 || version > 3) {
    throw ContentError(".npy version {} is not read, only 1 to 3", version);
  }
  std::size_t size = 0;
  for (int shift = 0; const char byte : read_header_part(stream, version == 1 ? 2 : 4)) {
    size |= std::size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  if (size > longest_npy_header) {
    throw ContentError("a .npy header of {} bytes is not a matrix's", size);
  }
  return read_header_part(stream, size);
}

ContentError damaged_entry(std::string_view key) {
  return {"the .npy header has no valid '{}'", key};
}

/// The dictionary's text from the value of `key` onwards.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
  for (const char quote : {'\'', '"'}) {
    const std::size_t found = dictionary.find(fmt::format("{0}{1}{0}", quote, key));
    if (found == dictionary.npos) continue;
    std::string_view value = trimmed(dictionary.substr(found + key.size() + 2));
    if (take_prefix(value, ":")) return trimmed(value);
  }
  throw damaged_entry(key);
}

/// What lies between the text's first character and the next `closing`.
std::string_view enclosed(std::string_view text, char closing, std::string_view key) {
  const std::size_t end = text.find(closing, 1);
  if (end == text.npos) throw damaged_entry(key);
  return text.substr(1, end - 1);
}

void parse_dtype(std::string_view value, NpyHeader& header) {
  if (value.starts_with('[')) {
    throw ContentError("a structured array is not a matrix; save an array of plain numbers");
  }
  if (!value.starts_with('\'') && !value.starts_with('"')) throw damaged_entry("descr");
  std::string_view dtype = enclosed(value, value.front(), "descr");
  if (dtype.find_first_of("<>|=") == 0) {
    header.swapped = dtype.front() == (native_order == '<' ? '>' : '<');
    dtype.remove_prefix(1);
  }
  if (dtype.starts_with('O')) {
    throw ContentError(
        "an object array holds pickled Python, which is not read; save "
        "array.astype(float)");
  }
  header.dtype = dtype;
  for (const Type type : all_types) {
    if (npy_dtype(type) == dtype) header.shape.type = type;
  }
}

void parse_sides(std::string_view value, Shape& shape) {
  if (!value.starts_with('(')) throw damaged_entry("shape");
  std::vector<std::size_t> sides;
  for (std::string_view rest = trimmed(enclosed(value, ')', "shape")); !rest.empty();) {
    std::string_view word = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    if (word.ends_with('L')) word.remove_suffix(1);  // Python 2's long integers
    const std::optional<std::size_t> side = parse_count(trimmed(word));
    if (!side) throw damaged_entry("shape");
    sides.push_back(*side);
  }
  check_dimensions(sides.size());
  shape.is_batch = sides.size() == 3;
  if (sides.size() < 2) sides.resize(2, 1);
  if (shape.is_batch) shape.batch = sides.front();
  shape.rows = sides[sides.size() - 2];
  shape.cols = sides.back();
}

}  // namespace

std::string_view npy_dtype(Type type) {
  switch (type) {
    case Type::float32: return "f4";
    case Type::float64: return "f8";
    case Type::complex64: return "c8";
    case Type::complex128: return "c16";
    case Type::float16: break;
  }
  return "f2";
}

NpyHeader read_npy_header(std::istream& stream) {
  const std::string dictionary = read_dictionary(stream);
  NpyHeader header;
  parse_dtype(value_of(dictionary, "descr"), header);
  parse_sides(value_of(dictionary, "shape"), header.shape);
  const std::string_view order = value_of(dictionary, "fortran_order");
  if (!order.starts_with("True") && !order.starts_with("False")) {
    throw damaged_entry("fortran_order");
  }
  header.shape.layout = order.starts_with("True") ? col_major : row_major;
  return header;
}

bool declares_strings(std::string_view start) try {
  if (!start.starts_with(npy_magic)) return false;
  NpyHeader header;
  parse_dtype(value_of(start, "descr"), header);
  return header.dtype.starts_with('U') || header.dtype.starts_with('S');
} catch (const ContentError&) {
  return false;  // reading it gives the fault
}

std::string npy_header_for(const Shape& shape) {
  std::string dictionary =
      fmt::format("{{'descr': '{}{}', 'fortran_order': {}, 'shape': ({}{}, {}), }}", native_order,
                  npy_dtype(shape.type), shape.layout == col_major ? "True" : "False",
                  shape.is_batch ? fmt::format("{}, ", shape.batch) : "", shape.rows, shape.cols);
  // Spaces and a newline bring the elements to a multiple of 64 bytes.
  const std::size_t unpadded = npy_magic.size() + 4 + dictionary.size() + 1;
  dictionary.append((64 - unpadded % 64) % 64, ' ') += '\n';
  const char version_and_size[] = {1, 0, static_cast<char>(dictionary.size() % 256),
                                   static_cast<char>(dictionary.size() / 256)};
  return std::string(npy_magic).append(version_and_size, sizeof version_and_size) + dictionary;
}

}  // namespace cltile::formats
