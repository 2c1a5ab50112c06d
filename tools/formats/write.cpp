#include "tools/formats/write.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "tools/formats/mat/mat.hpp"
#include "tools/formats/npy/npy.hpp"
#include "tools/formats/number.hpp"
#include "tools/formats/output_file.hpp"
#include "tools/formats/packed/pack.hpp"
#include "tools/formats/pipeline.hpp"
#include "tools/formats/table/doubts.hpp"
#include "tools/formats/table/labelled.hpp"
#include "tools/formats/table/table.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

/// The matrix's name in the formats that have names.
const std::string result_name = "result";

struct Piece {
  std::unique_ptr<char[]> text;
  std::size_t size = 0;
};

/// Calls `write_element(out, item, outer, inner)` for every element, `inner` counting fastest.
/// It writes at most `longest_number` characters and returns their end.
template <class WriteElement>
void write_elements(const Shape& shape, Layout order, const Sink& sink,
                    WriteElement write_element) {
  constexpr std::size_t piece_size = 1 << 15;
  const std::size_t inner_size = order == row_major ? shape.cols : shape.rows;
  const std::size_t outer_size = order == row_major ? shape.rows : shape.cols;
  const auto write_piece = [&](std::size_t first) {
    const std::size_t count = std::min(piece_size, shape.count() - first);
    Piece piece{std::make_unique_for_overwrite<char[]>(count * longest_number)};
    char* out = piece.text.get();
    std::size_t line = first / inner_size;
    std::size_t inner = first % inner_size;
    for (std::size_t left = count; left > 0; ++line, inner = 0) {
      const std::size_t item = line / outer_size;
      const std::size_t outer = line % outer_size;
      for (; inner < inner_size && left > 0; ++inner, --left) {
        out = write_element(out, item, outer, inner);
      }
    }
    piece.size = out - piece.text.get();
    return piece;
  };

  std::size_t next = 0;
  const auto next_piece = [&]() -> std::optional<std::size_t> {
    if (next >= shape.count()) return std::nullopt;
    return std::exchange(next, next + piece_size);
  };
  run_pipeline(next_piece, write_piece, [&](const Piece& piece) {
    sink({piece.text.get(), piece.size});
  });
}

/// Whether a reader would take the first row for pandas' header 0,1,2.
bool could_pass_for_header(const HostMatrix& matrix, char delimiter) {
  const Shape& shape = matrix.shape();
  char text[longest_number];
  const auto cell = [&](std::size_t row, std::size_t col) {
    return std::string_view(text,
                            write_number(text, matrix.get(shape.index(0, row, col)), shape.type));
  };
  for (std::size_t col = 0; col < shape.cols; ++col) {
    if (parse_count(cell(0, col)) != col) return false;
  }
  std::size_t decimals = 0;
  for (std::size_t at = shape.cols; at < shape.rows * shape.cols; ++at) {
    decimals += !is_whole(cell(at / shape.cols, at % shape.cols));
  }
  return could_number_columns(delimiter, shape.rows, shape.cols, decimals);
}

void write_table(const HostMatrix& matrix, char delimiter, const Sink& sink) {
  const Shape& shape = matrix.shape();
  if (shape.count() == 0) {
    throw ContentError("text cannot hold an empty matrix; write .npy");
  }
  if (shape.is_batch) sink(fmt::format("{}{}\n", batch_comment, shape.batch));
  if (!shape.is_batch && could_pass_for_header(matrix, delimiter)) sink("0.");  // 0.0 is data
  write_elements(shape, row_major, sink,
                 [&](char* out, std::size_t item, std::size_t row, std::size_t col) {
                   out = write_number(out, matrix.get(shape.index(item, row, col)), shape.type);
                   *out++ = col + 1 == shape.cols ? '\n' : delimiter;
                   return out;
                 });
}

void write_matrix_market(const HostMatrix& matrix, const Sink& sink) {
  const Shape& shape = matrix.shape();
  if (shape.batch != 1) {
    throw ContentError("Matrix Market cannot hold a batch of {} matrices; write .npy", shape.batch);
  }
  sink(fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n",
                   is_complex(shape.type) ? "complex" : "real", shape.rows, shape.cols));
  write_elements(shape, col_major, sink,
                 [&](char* out, std::size_t item, std::size_t col, std::size_t row) {
                   const Number value = matrix.get(shape.index(item, row, col));
                   out = write_real(out, value.real(), shape.type);
                   if (is_complex(shape.type)) {
                     *out++ = ' ';
                     out = write_real(out, value.imag(), shape.type);
                   }
                   *out++ = '\n';
                   return out;
                 });
}

}  // namespace

Format output_format(const std::string& path) {
  const std::optional<Format> format = format_of(path);
  const std::string name = lower_case(path);
  if (format && !name.ends_with(".bz2") && !name.ends_with(".xz")) return *format;
  throw FileError(
      path +
      ": unknown extension; write .csv, .tsv, .txt, .mtx, .npy, .npz or .mat, with or without .gz");
}

void write_matrix(const HostMatrix& matrix, Format format, const Sink& sink) {
  switch (format) {
    case Format::text: return write_table(matrix, ' ', sink);
    case Format::csv: return write_table(matrix, ',', sink);
    case Format::tsv: return write_table(matrix, '\t', sink);
    case Format::matrix_market: return write_matrix_market(matrix, sink);
    case Format::npy: return write_npy(matrix, sink);
    case Format::npz:
      return write_zip(result_name + ".npy", sink, std::bind_front(write_npy, matrix));
    case Format::mat: return write_mat(matrix, result_name, sink);
  }
}

void write_file(const std::string& path, const HostMatrix& matrix, const Labels& labels) {
  // Rows of text cannot give an empty matrix's shape to the next command in a pipe.
  const bool needs_header = path == "-" && matrix.shape().count() == 0;
  const Format format = needs_header ? Format::matrix_market : output_format(path);
  const bool has_labels = !labels.rows.empty() && (format == Format::csv || format == Format::tsv);
  const WriteContents write = [&](const Sink& sink) {
    write_matrix(matrix, format,
                 has_labels ? with_labels(labels, format == Format::csv ? ',' : '\t', sink) : sink);
  };
  OutputFile file(path);
  const Sink to_file = std::bind_front(&OutputFile::write, &file);
  try {
    lower_case(path).ends_with(".gz") ? write_gzip(to_file, write) : write(to_file);
  } catch (const ContentError& error) {
    throw error.in_file(file.name());
  }
  file.commit();
}

}  // namespace cltile::formats
