#include "tools/formats/market/matrix_market.hpp"

#include <algorithm>
#include <vector>

#include "tools/formats/market/market_header.hpp"
#include "tools/formats/number.hpp"
#include "tools/formats/pipeline.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

using Field = MarketHeader::Field;
using Symmetry = MarketHeader::Symmetry;

struct Position {
  std::size_t row = 0;
  std::size_t col = 0;
};

/// The entries of some lines. Blocks are parsed side by side, so lines count from the block's
/// start.
struct EntryBlock {
  struct Entry {
    Number value;
    std::size_t line;
  };
  std::vector<Entry> entries;
  std::vector<Position> positions;  // for a coordinate file
  std::size_t lines = 0;
  std::size_t underflows = 0;
  std::string fault;  // why the last line is not an entry
};

[[noreturn]] void refuse_value(std::string_view text) {
  throw ContentError("{}",
                     text.empty() ? "the entry lacks a value" : why_not_a_number(take_word(text)));
}

double take_value(std::string_view& text) {
  skip_blanks(text);
  double value = 0;
  const std::size_t length = scan_real(text, value);
  if (length == 0 || (length < text.size() && !is_blank(text[length]))) refuse_value(text);
  text.remove_prefix(length);
  return value;
}

void parse_entry(std::string_view line, const MarketHeader& header, EntryBlock& block) {
  if (header.is_coordinate) {
    block.positions.push_back(
        {parse_index(take_word(line), "the row", header.rows, ContentError::no_line),
         parse_index(take_word(line), "the column", header.cols, ContentError::no_line)});
  }
  const char* const value_start = line.data();
  const double real = header.field == Field::pattern ? 1 : take_value(line);
  const double imaginary = header.field == Field::complex ? take_value(line) : 0;
  block.underflows += underflowed({value_start, line.data()}, {real, imaginary});
  skip_blanks(line);
  if (!is_market_comment(line)) {
    throw ContentError("{} follows a complete entry", excerpt(line));
  }
  block.entries.push_back({{real, imaginary}, block.lines});
}

EntryBlock parse_entries(std::string_view text, const MarketHeader& header) {
  constexpr std::size_t usual_line_length = 16;
  EntryBlock block;
  block.entries.reserve(text.size() / usual_line_length);
  try {
    while (!text.empty()) {
      std::string_view line = take_line(text);
      ++block.lines;
      skip_blanks(line);
      if (!is_market_comment(line)) parse_entry(line, header, block);
    }
  } catch (const ContentError& error) {
    block.fault = error.what();
  }
  return block;
}

/// Puts entries into the matrix in the file's order, with their mirror images.
class Assembler {
 public:
  Assembler(const MarketHeader& header, HostMatrix& matrix, std::size_t size_line)
      : header_(header), matrix_(matrix), size_line_(size_line), lines_(size_line) {
    if (header.is_coordinate || header.symmetry == Symmetry::skew) matrix.clear();
  }

  void add(const EntryBlock& block) {
    for (std::size_t i = 0; i < block.entries.size(); ++i) {
      const std::size_t line = lines_ + block.entries[i].line;
      if (count_++ == expected_) {
        throw ContentError(line, "there are more entries than the {} that line {} declares",
                           expected_, size_line_);
      }
      if (header_.is_coordinate) {
        accumulate(block.positions[i], block.entries[i].value, line);
      } else {
        place(next_, block.entries[i].value, line);
        if (++next_.row == header_.rows) next_ = top_of(next_.col + 1);
      }
    }
    lines_ += block.lines;
    if (!block.fault.empty()) throw ContentError(lines_, "{}", block.fault);
  }

  void finish(const Destination& destination) const {
    if (count_ < expected_) {
      throw ContentError(lines_,
                         "the file is truncated: it has {} of the {} entries that line {} "
                         "declares",
                         count_, expected_, size_line_);
    }
    if (repeats_ > 0) {
      destination.note(fmt::format("{} of its entries repeat a position and were added", repeats_));
    }
  }

 private:
  std::size_t expected_entries() const {
    if (header_.is_coordinate) return header_.listed_entries;
    const std::size_t all = header_.rows * header_.cols;
    if (header_.symmetry == Symmetry::general) return all;
    return (header_.symmetry == Symmetry::skew ? all - header_.rows : all + header_.rows) / 2;
  }

  /// The first element of a column that an array file stores.
  Position top_of(std::size_t col) const {
    if (header_.symmetry == Symmetry::general) return {0, col};
    return {header_.symmetry == Symmetry::skew ? col + 1 : col, col};
  }

  /// Repeated positions add up, as in SciPy and MATLAB.
  void accumulate(Position at, Number value, std::size_t line) {
    has_upper_ |= at.row < at.col;
    has_lower_ |= at.row > at.col;
    const Number old = matrix_.get(matrix_.shape().index(0, at.row, at.col));
    if (old == 0.0) return place(at, value, line);
    if (header_.symmetry != Symmetry::general && at.row != at.col && has_upper_ && has_lower_) {
      throw ContentError(line,
                         "entry ({}, {}) is given twice; a matrix with a symmetry lists only "
                         "one triangle",
                         at.row + 1, at.col + 1);
    }
    ++repeats_;
    place(at, old + value, line);
  }

  void place(Position at, Number value, std::size_t line) {
    matrix_.set(matrix_.shape().index(0, at.row, at.col), value);
    if (header_.symmetry != Symmetry::general) mirror(at, value, line);
  }

  void mirror(Position at, Number value, std::size_t line) {
    const bool is_skew = header_.symmetry == Symmetry::skew;
    const bool is_hermitian = header_.symmetry == Symmetry::hermitian;
    if (at.row != at.col) {
      const Number image = is_skew ? -value : is_hermitian ? std::conj(value) : value;
      matrix_.set(matrix_.shape().index(0, at.col, at.row), image);
    } else if (is_skew && value != 0.0) {
      throw ContentError(line, "a skew-symmetric matrix's diagonal must be zero");
    } else if (is_hermitian && value.imag() != 0) {
      throw ContentError(line, "a Hermitian matrix's diagonal must be real");
    }
  }

  const MarketHeader& header_;
  HostMatrix& matrix_;
  std::size_t size_line_;
  std::size_t lines_;
  std::size_t expected_ = expected_entries();
  std::size_t count_ = 0;
  std::size_t repeats_ = 0;
  Position next_ = top_of(0);
  bool has_upper_ = false;
  bool has_lower_ = false;
};

}  // namespace

void read_matrix_market(Lines& lines, Destination& destination) {
  const MarketHeader header = read_market_header(lines);
  const Type type = header.field == Field::complex ? Type::complex128 : Type::float64;
  HostMatrix& matrix =
      destination.create({type, col_major, header.rows, header.cols}, lines.number());

  Assembler assembler(header, matrix, lines.number());
  run_pipeline([&] { return lines.next_block(); },
               [&](const std::string& text) { return parse_entries(text, header); },
               [&](const EntryBlock& block) {
                 assembler.add(block);
                 destination.count_underflows(block.underflows);
               });
  assembler.finish(destination);
}

}  // namespace cltile::formats
