#include "tools/formats/mat/mat_records.hpp"

#include <matio.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <sstream>

#include "host/runtime/paths.hpp"
#include "tools/formats/error.hpp"
#include "tools/formats/packed/inflate.hpp"

namespace cltile::formats {
namespace {

constexpr std::size_t mat_header_size = 128;

ContentError damaged_mat() {
  return {"the file is truncated or damaged: its data and sizes disagree"};
}

template <class T = std::uint32_t>
T take_stored(std::istream& stream, bool is_big_endian) {
  std::array<char, sizeof(T)> bytes;
  if (read_bytes(stream, bytes) != bytes.size()) throw damaged_mat();
  if (is_big_endian != (std::endian::native == std::endian::big)) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

/// Version 4 has no magic number, only this before each variable.
struct Header4 {
  Header4(std::istream& stream, bool is_big_endian) {
    for (std::size_t* field : {&type, &rows, &cols, &is_complex, &name_size}) {
      *field = take_stored(stream, is_big_endian);
    }
    type -= is_big_endian ? 1000 : 0;
  }

  bool is_valid() const {
    return type < 60 && type % 10 <= 2 && is_complex <= 1 && name_size > 1 && name_size < 256;
  }

  std::size_t type, rows, cols, is_complex, name_size;
};

}  // namespace

std::optional<MatVersion> mat_version(std::string_view start) {
  using std::string_view_literals::operator""sv;
  if (start.size() >= mat_header_size && start.substr(0, 4).find('\0') == start.npos) {
    const std::string_view mark = start.substr(mat_header_size - 4, 4);
    if (mark == "\0\1IM"sv || mark == "\1\0MI"sv) return {{MatVersion::v5, mark[2] == 'M'}};
    if (mark == "\0\2IM"sv || mark == "\2\0MI"sv) return {{MatVersion::hdf5, mark[2] == 'M'}};
  }
  for (const bool is_big_endian : {false, true}) {
    std::istringstream stream{std::string(start)};
    if (start.size() > 20 && Header4(stream, is_big_endian).is_valid()) {
      return {{MatVersion::v4, is_big_endian}};
    }
  }
  return std::nullopt;
}

MatRecords::MatRecords(const std::string& path, MatVersion version)
    : file_(path, std::ios::binary), version_(version) {
  const std::size_t end = std::filesystem::file_size(runtime::path_of(path));
  for (std::size_t at = version.kind == MatVersion::v4 ? 0 : mat_header_size; at < end;) {
    file_.seekg(static_cast<std::streamoff>(at));
    const Record record = version.kind == MatVersion::v4 ? read_record_4() : read_record_5();
    if (record.offset > end || record.size > end - record.offset) throw damaged_mat();
    at = record.offset + record.size;
    records_.push_back(record);
  }
}

MatRecords::Record MatRecords::read_record_4() {
  constexpr std::size_t element_sizes[] = {8, 4, 4, 2, 2, 1};
  const Header4 header(file_, version_.is_big_endian);
  const std::size_t elements = header.rows * header.cols;
  if (!header.is_valid() || elements >> 56 != 0) throw damaged_mat();
  return {static_cast<std::size_t>(file_.tellg()) + header.name_size,
          elements * element_sizes[header.type / 10] * (1 + header.is_complex), header.rows};
}

MatRecords::Record MatRecords::read_record_5() {
  const std::uint32_t type = take_stored(file_, version_.is_big_endian);
  const std::uint32_t size = take_stored(file_, version_.is_big_endian);
  if (type != MAT_T_MATRIX && type != MAT_T_COMPRESSED) throw damaged_mat();
  return {static_cast<std::size_t>(file_.tellg()), size, 0, type == MAT_T_COMPRESSED};
}

std::vector<std::size_t> MatRecords::sparse_sides(std::size_t record) {
  const Record& triplets = records_[record];
  std::vector<std::size_t> sides;
  for (const std::size_t column : {1, 2}) {
    file_.seekg(static_cast<std::streamoff>(triplets.offset + (column * triplets.rows - 1) * 8));
    const auto side = take_stored<double>(file_, version_.is_big_endian);
    if (!(side >= 0 && side < 0x1p32)) throw damaged_mat();
    sides.push_back(static_cast<std::size_t>(side));
  }
  return sides;
}

/// Reads up to an array's real parts, and returns how many more bytes they take.
std::size_t MatRecords::array_bytes(std::istream& record, std::size_t values) const {
  for (int part = 0;; ++part) {  // the flags, sides, name and real parts
    const std::uint32_t tag = take_stored(record, version_.is_big_endian);
    const std::size_t next = take_stored(record, version_.is_big_endian);
    // Up to 4 bytes are stored inside their tag.
    const bool is_small = tag >> 16 != 0;
    const std::size_t size = is_small ? tag >> 16 : next;
    if (part == 3) {
      const std::uint32_t type = tag & 0xffff;
      if (type > MAT_T_UINT64 || size != values * Mat_SizeOf(static_cast<matio_types>(type)))
        throw damaged_mat();
      return is_small ? 0 : size;
    }
    if (!is_small) record.ignore(static_cast<std::streamsize>((size + 7) / 8 * 8));
  }
}

void MatRecords::check(std::size_t record, std::size_t values, bool is_array,
                       ExpansionLimit& limit) {
  const Record& checked = records_[record];
  file_.seekg(static_cast<std::streamoff>(checked.offset));
  const Source stored = [this, left = checked.size](std::span<char> buffer) mutable {
    const std::size_t count = read_bytes(file_, buffer.first(std::min(left, buffer.size())));
    left -= count;
    return count;
  };
  Input contents(checked.is_compressed ? limit.unpacked(inflated(limit.packed(stored))) : stored);
  if (checked.is_compressed) contents.ignore(8);  // the tag of the record inside
  const std::size_t needed = is_array && values > 0 ? array_bytes(contents, values) : values;
  if (drain(source_of(contents)) < needed) throw damaged_mat();
}

}  // namespace cltile::formats
