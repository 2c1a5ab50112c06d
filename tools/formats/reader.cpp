#include "tools/formats/reader.hpp"

#include "tools/formats/market/market_header.hpp"
#include "tools/formats/market/matrix_market.hpp"
#include "tools/formats/mat/mat.hpp"
#include "tools/formats/mat/memory_file.hpp"
#include "tools/formats/npy/npy.hpp"
#include "tools/formats/octave/octave.hpp"
#include "tools/formats/packed/members.hpp"
#include "tools/formats/packed/unpack.hpp"
#include "tools/formats/table/table.hpp"
#include "tools/formats/text.hpp"
#include "tools/formats/unicode.hpp"

namespace cltile::formats {
namespace {

constexpr std::size_t most_layers = 4;

void refuse_name(const Location& location) {
  if (location.matrix.empty()) return;
  throw ContentError("its format has no names, so leave out :{}", location.matrix);
}

void refuse_unread_formats(std::string_view start, const std::string& name) {
  if (start.empty()) throw ContentError(1, "the file is empty");
  if (start.starts_with("Octave-1-") || start.starts_with("\x89HDF")) {
    throw ContentError(
        "Octave's binary format and plain HDF5 are not read; in Octave, save with -v7");
  }
  const std::string lower = lower_case(name);
  if (looks_like_archive(start) && (lower.ends_with(".xlsx") || lower.ends_with(".ods"))) {
    throw ContentError("a spreadsheet is not read; save its sheet as CSV");
  }
}

}  // namespace

Shape Reader::read(std::istream& stream, const Location& location, bool is_on_disk) {
  is_on_disk_ = is_on_disk;
  read_layer(limit_.packed(source_of(stream)), location);
  return shape_;
}

void Reader::read_layer(const Source& source, const Location& location) try {
  Input input(depth_ == 0 ? source : limit_.unpacked(source));
  const std::string_view start = input.start();
  refuse_unread_formats(start, location.file);
  const Allocate allocate = [&](const Shape& shape) {
    if (looks_like_npy(start)) limit_.grant(shape.count());
    return allocate_(shape);
  };
  Destination destination(location.file, options_, allocate);

  if (const std::optional<MatVersion> version = mat_version(start)) {
    read_mat_stream(input, *version, location, destination);
  } else if (!looks_like_npy(start) && (looks_compressed(start) || looks_like_archive(start))) {
    return read_packed(input, location, destination);
  } else if (looks_like_npy(start) || format_of(location.file) == Format::npy) {
    refuse_name(location);
    read_npy(input, destination);
  } else if (const char* const encoding = wide_encoding(start)) {
    Input text(as_utf8(input, encoding));
    read_text(text, location, destination);
  } else {
    read_text(input, location, destination);
  }
  shape_ = destination.finish();
} catch (const ContentError& error) {
  throw error.in_file(location.file);
}

void Reader::read_packed(Input& input, const Location& location, const Destination& destination) {
  if (++depth_ > most_layers) {
    throw ContentError("it is packed more than {} times over", most_layers);
  }
  if (looks_compressed(input.start())) {
    read_layer(decompressed(input), location);
  } else {
    read_archive(input, location.matrix, limit_, destination,
                 std::bind_front(&Reader::read_layer, this));
  }
  drain(source_of(input));  // an outer layer checks its checksum at the end
}

void Reader::read_mat_stream(Input& input, MatVersion version, const Location& location,
                             Destination& destination) {
  if (is_on_disk_ && depth_ == 0)
    return read_mat(location.file, version, location.matrix, limit_, destination);
  if (version.kind == MatVersion::hdf5) {
    throw ContentError(
        "a .mat file of version 7.3 is not read from a pipe or an archive; save it "
        "as a file of its own");
  }
  read_mat(MemoryFile(input).path(), version, location.matrix, limit_, destination);
}

void Reader::read_text(std::istream& stream, const Location& location,
                       Destination& destination) const {
  Lines lines(stream);
  if (looks_like_octave(lines.upcoming())) return read_octave(lines, location.matrix, destination);
  refuse_name(location);
  if (format_of(location.file) == Format::matrix_market || starts_with_banner(lines.upcoming())) {
    return read_matrix_market(lines, destination);
  }
  read_table(lines, options_, destination);
}

}  // namespace cltile::formats
