#include "tools/formats/octave/octave_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tools/formats/number.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

using Storage = OctaveType::Storage;

/// How many values base:step:limit has. As in Octave, rounding does not cost it the last one.
double range_length(double base, double step, double limit) {
  constexpr double tolerance = 3 * std::numeric_limits<double>::epsilon();
  const double steps = (limit - base) / step;
  if (steps < 0) return 0;
  const double nearest = std::round(steps);
  const bool reaches_limit = std::abs(steps - nearest) < tolerance * (nearest + 1) ||
                             std::abs(base + nearest * step - limit) < tolerance * std::abs(limit);
  return (reaches_limit ? nearest : std::floor(steps)) + 1;
}

class VariableReader {
 public:
  VariableReader(OctaveLines& lines, Type type, Destination& destination)
      : lines_(lines), type_(type), destination_(destination) {}

  void read_scalar() { create({1, 1}).set(0, take_value()); }

  void read_dense() {
    const bool by_rows = !octave_value(lines_.peek(), "ndims");
    HostMatrix& matrix = create(lines_.take_sides(), by_rows ? row_major : col_major);
    for (std::size_t at = 0; at < matrix.shape().count(); ++at) matrix.set(at, take_value());
  }

  void read_sparse() {
    const std::size_t entries = lines_.take_count("nnz");
    HostMatrix& matrix = create(lines_.take_sides()).clear();
    const Shape& shape = matrix.shape();
    for (std::size_t entry = 0; entry < entries; ++entry) {
      const std::size_t row = take_index(shape.rows);
      const std::size_t at = shape.index(0, row, take_index(shape.cols));
      if (shape.count() == 0 || matrix.get(at) != 0.0) {
        throw ContentError(lines_.number(), "this entry is given twice");
      }
      matrix.set(at, take_value());
    }
  }

  void read_diagonal() {
    HostMatrix& matrix = create({lines_.take_count("rows"), lines_.take_count("columns")}).clear();
    const Shape& shape = matrix.shape();
    for (std::size_t i = 0; i < std::min(shape.rows, shape.cols); ++i) {
      matrix.set(shape.index(0, i, i), take_value());
    }
  }

  void read_permutation() {
    const std::size_t size = lines_.take_count("size");
    const std::string_view orient = lines_.take("orient").value_or("");
    if (orient != "c" && orient != "r") {
      throw ContentError(lines_.number(), "a permutation's \"# orient:\" must be c or r");
    }
    // Each value places the one of a column, or of a row.
    HostMatrix& matrix = create({size, size}, orient == "c" ? col_major : row_major).clear();
    for (std::size_t i = 0; i < size; ++i) matrix.set(i * size + take_index(size), 1);
  }

  void read_range() {
    const double base = take_value().real();
    const double limit = take_value().real();
    const double step = take_value().real();
    // Without a step, Octave stores the length in the limit's place.
    const double length = step == 0 ? limit : range_length(base, step, limit);
    if (!(length >= 0 && length < 0x1p63)) {
      throw ContentError(lines_.number(), "the range has no finite length");
    }
    HostMatrix& matrix = create({1, static_cast<std::size_t>(length)});
    for (std::size_t i = 0; i < matrix.shape().cols; ++i) {
      const double value = i == 0 ? base : base + static_cast<double>(i) * step;
      matrix.set(i, (value - limit) * step > 0 ? limit : value);
    }
  }

 private:
  HostMatrix& create(const std::vector<std::size_t>& sides, Layout layout = col_major) {
    Shape shape = shape_of_pages(type_, sides);
    shape.layout = layout;
    return destination_.create(shape, lines_.number());
  }

  std::size_t take_index(std::size_t size) {
    const std::string_view word = lines_.take_word();
    return parse_index(word, "the", size, lines_.number());
  }

  double parse_part(std::string_view text) const {
    double value = std::numeric_limits<double>::quiet_NaN();
    if (text == "NA" || (!text.empty() && scan_real(text, value) == text.size())) return value;
    throw ContentError(lines_.number(), "{}", why_not_a_number(text));
  }

  /// A real number, or in a complex variable also `(1,2)`.
  Number take_value() {
    const std::string_view word = lines_.take_word();
    const std::size_t comma = word.find(',');
    const bool is_pair =
        is_complex(type_) && word.starts_with('(') && word.ends_with(')') && comma != word.npos;
    const Number value = is_pair
                             ? Number(parse_part(word.substr(1, comma - 1)),
                                      parse_part(word.substr(comma + 1, word.size() - comma - 2)))
                             : parse_part(word);
    destination_.count_underflows(underflowed(word, value));
    return value;
  }

  OctaveLines& lines_;
  Type type_;
  Destination& destination_;
};

}  // namespace

std::optional<OctaveType> numeric_octave_type(std::string_view name) {
  take_prefix(name, "global ");
  const bool is_sparse = take_prefix(name, "sparse ");
  Type element = take_prefix(name, "float ") ? Type::float32 : Type::float64;
  if (take_prefix(name, "complex ")) element = complex_type(element);
  for (const char* exact : {"bool ", "int8 ", "int16 ", "int32 ", "int64 ", "uint8 ", "uint16 ",
                            "uint32 ", "uint64 "}) {
    take_prefix(name, exact);
  }
  static constexpr std::pair<std::string_view, Storage> storages[] = {
      {"scalar", Storage::scalar},
      {"bool", Storage::scalar},
      {"matrix", Storage::dense},
      {"null_matrix", Storage::dense},
      {"diagonal matrix", Storage::diagonal},
      {"permutation matrix", Storage::permutation},
      {"range", Storage::range},
      {"double_range", Storage::range}};
  for (const auto& [known, storage] : storages) {
    if (name == known) return OctaveType{is_sparse ? Storage::sparse : storage, element};
  }
  return std::nullopt;
}

void read_octave_matrix(OctaveLines& lines, OctaveType type, Destination& destination) {
  VariableReader reader(lines, type.element, destination);
  switch (type.storage) {
    case Storage::scalar: reader.read_scalar(); break;
    case Storage::dense: reader.read_dense(); break;
    case Storage::sparse: reader.read_sparse(); break;
    case Storage::diagonal: reader.read_diagonal(); break;
    case Storage::permutation: reader.read_permutation(); break;
    case Storage::range: reader.read_range(); break;
  }
  for (; !lines.at_end(); lines.skip_line()) {
    if (lines.peek().find_first_of("#%") != 0) {
      throw ContentError(lines.number(), "{} follows the values that the variable declares",
                         excerpt(lines.peek()));
    }
  }
}

}  // namespace cltile::formats
