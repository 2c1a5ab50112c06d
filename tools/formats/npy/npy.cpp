#include "tools/formats/npy/npy.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "tools/formats/input.hpp"
#include "tools/formats/npy/npy_header.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

/// How to read one element of a dtype.
struct Decoder {
  std::string_view dtype;
  std::size_t size;
  Number (*decode)(const char* bytes);
};

template <class T>
constexpr Decoder decoder_for(std::string_view dtype) {
  return {dtype, sizeof(T), [](const char* bytes) {
            T element;
            std::memcpy(static_cast<void*>(&element), bytes, sizeof element);
            const Scalar value = element;
            return Number(value.re, value.im);
          }};
}

const Decoder& find_decoder(std::string_view dtype) {
  static constexpr Decoder decoders[] = {
      decoder_for<Half>("f2"),         decoder_for<float>("f4"),
      decoder_for<double>("f8"),       decoder_for<std::complex<float>>("c8"),
      decoder_for<Number>("c16"),      decoder_for<std::uint8_t>("b1"),
      decoder_for<std::int8_t>("i1"),  decoder_for<std::uint8_t>("u1"),
      decoder_for<std::int16_t>("i2"), decoder_for<std::uint16_t>("u2"),
      decoder_for<std::int32_t>("i4"), decoder_for<std::uint32_t>("u4"),
      decoder_for<std::int64_t>("i8"), decoder_for<std::uint64_t>("u8")};
  const Decoder* const found = std::ranges::find(decoders, dtype, &Decoder::dtype);
  if (found != std::end(decoders)) return *found;
  throw ContentError(
      "the dtype {} is not read; save integers, float16, float32, float64, "
      "complex64 or complex128",
      excerpt(dtype));
}

/// Reads elements from `first` on until `buffer` is full.
void read_elements(std::istream& stream, std::span<char> buffer, std::size_t first,
                   std::size_t element_size, const Shape& shape) {
  const std::size_t got = read_bytes(stream, buffer);
  if (got == buffer.size()) return;
  throw ContentError("the file is truncated: it holds {} of the {} elements that it declares",
                     first + got / element_size, shape.count());
}

void convert_elements(std::istream& stream, const NpyHeader& header, const Decoder& decoder,
                      HostMatrix& matrix) {
  constexpr std::size_t piece_size = 1 << 13;
  const Shape& shape = header.shape;
  const std::size_t part_size = decoder.size / (is_complex(shape.type) ? 2 : 1);
  // In Fortran order the batch's index runs fastest.
  const std::size_t interleaved = shape.layout == col_major ? shape.batch : 1;
  std::vector<char> piece;
  for (std::size_t index = 0; index < shape.count();) {
    piece.resize(std::min(piece_size, shape.count() - index) * decoder.size);
    read_elements(stream, piece, index, decoder.size, shape);
    if (header.swapped) {
      for (auto part = piece.begin(); part != piece.end(); part += part_size) {
        std::reverse(part, part + part_size);
      }
    }
    for (std::size_t at = 0; at < piece.size(); at += decoder.size, ++index) {
      matrix.set(index % interleaved * shape.rows * shape.cols + index / interleaved,
                 decoder.decode(&piece[at]));
    }
  }
}

/// A batch of column-major matrices is in neither of NumPy's orders.
void write_batch_by_rows(const HostMatrix& matrix, const Sink& sink) {
  const Shape& shape = matrix.shape();
  Shape by_rows = shape;
  by_rows.layout = row_major;
  sink(npy_header_for(by_rows));
  if (shape.count() == 0) return;
  const std::size_t size = size_of(shape.type);
  std::string text;
  for (std::size_t item = 0; item < shape.batch; ++item) {
    for (std::size_t row = 0; row < shape.rows; ++row, text.clear()) {
      for (std::size_t col = 0; col < shape.cols; ++col) {
        text.append(matrix.bytes() + shape.index(item, row, col) * size, size);
      }
      sink(text);
    }
  }
}

}  // namespace

bool looks_like_npy(std::string_view start) { return start.starts_with(npy_magic); }

void read_npy(std::istream& stream, Destination& destination) {
  const NpyHeader header = read_npy_header(stream);
  const Decoder& decoder = find_decoder(header.dtype);
  HostMatrix& matrix = destination.create(header.shape, ContentError::no_line);
  const Shape& shape = matrix.shape();
  const bool is_ready = header.dtype == npy_dtype(shape.type) && !header.swapped &&
                        (shape.layout == row_major || shape.batch == 1);
  if (is_ready) {
    read_elements(stream, {matrix.bytes(), shape.bytes()}, 0, decoder.size, shape);
  } else {
    convert_elements(stream, header, decoder, matrix);
  }
  if (stream.peek() != std::istream::traits_type::eof()) {
    throw ContentError(
        "more data follows the {} elements that the file declares: it is damaged, "
        "or holds several arrays; save each in a file of its own",
        shape.count());
  }
}

void write_npy(const HostMatrix& matrix, const Sink& sink) {
  const Shape& shape = matrix.shape();
  if (shape.layout == col_major && shape.batch > 1) return write_batch_by_rows(matrix, sink);
  sink(npy_header_for(shape));
  sink({matrix.bytes(), shape.bytes()});
}

}  // namespace cltile::formats
