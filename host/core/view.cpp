#include <cltile/c/base.h>
// After the system's own OpenCL headers, which on macOS are others than this one would bring.
#include <CL/cl_half.h>
#include <fmt/core.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <cltile/view.hpp>
#include <utility>

#include "host/core/footprint.hpp"

namespace cltile {

Half::Half(double value) : bits(cl_half_from_double(value, CL_HALF_RTE)) {}
Half::operator float() const { return cl_half_to_float(bits); }

View::View(Handle<cl_mem> buffer, Type type, Layout layout, std::size_t rows, std::size_t cols,
           std::optional<std::size_t> ld, std::size_t offset)
    : fields_{buffer.get(),
              static_cast<cltile_type>(type),
              static_cast<cltile_layout>(layout),
              rows,
              cols,
              ld.value_or(layout == row_major ? cols : rows),
              offset,
              1,
              0,
              0} {
  fields_.batch_stride = fields_.ld * ops::line_count(*this);
}

View::View(const cltile_vector& vector)
    : fields_{vector.buffer,
              vector.type,
              CLTILE_ROW_MAJOR,
              vector.size,
              1,
              vector.inc < 0 ? 0 - static_cast<std::size_t>(vector.inc)
                             : static_cast<std::size_t>(vector.inc),
              vector.offset,
              vector.batch,
              vector.batch_stride,
              vector.conjugate},
      is_vector_(true),
      is_reversed_(vector.inc < 0) {}

cltile_matrix View::c_matrix() const {
  if (is_reversed_) throw InvalidArgument("a view that runs backwards is no cltile_matrix");
  return fields_;
}

View View::transposed() const {
  View flipped = *this;
  std::swap(flipped.fields_.rows, flipped.fields_.cols);
  if (layout() == row_major) flipped.fields_.layout = CLTILE_COL_MAJOR;
  if (layout() == col_major) flipped.fields_.layout = CLTILE_ROW_MAJOR;
  flipped.is_vector_ = false;
  return flipped;
}

View View::conjugated() const {
  View flipped = *this;
  flipped.fields_.conjugate = is_complex(type()) && !is_conjugated() ? 1 : 0;
  return flipped;
}

View View::block(std::size_t row, std::size_t col, std::size_t rows, std::size_t cols) const {
  if (row > this->rows() || rows > this->rows() - row || col > this->cols() ||
      cols > this->cols() - col) {
    throw InvalidArgument(
        fmt::format("block: a {}×{} block at ({}, {}) reaches outside its {}×{} parent", rows, cols,
                    row, col, this->rows(), this->cols()));
  }
  View part = *this;
  part.fields_.rows = rows;
  part.fields_.cols = cols;
  auto [line, place] = layout() == row_major ? std::pair(row, col) : std::pair(col, row);
  if (is_reversed_) line = ops::line_count(*this) - line - ops::line_count(part);
  part.fields_.offset =
      ops::saturating_multiply_add(line, ld(), ops::saturating_multiply_add(place, 1, offset()));
  return part;
}

View View::column(std::size_t index) const {
  View vector = block(0, index, rows(), 1);
  if (layout() == col_major) {
    vector.fields_.layout = CLTILE_ROW_MAJOR;
    vector.fields_.ld = 1;
    vector.is_reversed_ = false;
  }
  vector.is_vector_ = true;
  return vector;
}

View View::row(std::size_t index) const {
  return block(index, 0, 1, cols()).transposed().column(0);
}

View View::diagonal() const {
  const std::size_t size = std::min(rows(), cols());
  View vector = block(0, 0, size, size);
  vector.fields_.cols = 1;
  if (layout() == col_major) vector.fields_.layout = CLTILE_ROW_MAJOR;
  vector.fields_.ld = size > 1 ? ops::saturating_multiply_add(ld(), 1, 1) : 1;
  // A leading dimension that is too short stays an error.
  if (!empty() && ld() < ops::line_length(*this)) vector.fields_.ld = 0;
  vector.is_vector_ = true;
  vector.is_reversed_ = false;
  return vector;
}

View View::item(std::size_t index) const {
  if (index >= batch()) {
    throw InvalidArgument(fmt::format("item: a batch of {} has no item {}", batch(), index));
  }
  View one = *this;
  one.fields_.offset = ops::saturating_multiply_add(index, batch_stride(), offset());
  one.fields_.batch = 1;
  return one;
}

View View::batched(std::size_t count, std::optional<std::size_t> stride) const {
  View many = *this;
  many.fields_.batch = count;
  many.fields_.batch_stride =
      stride.value_or(ops::saturating_multiply_add(ld(), ops::line_count(*this), 0));
  return many;
}

void View::require_type(Type expected) const {
  if (type() != expected) {
    throw InvalidArgument(
        fmt::format("a view of {} cannot serve as one of {}", name_of(type()), name_of(expected)));
  }
}

std::string describe(const View& view) {
  std::string text;
  if (view.is_vector()) {
    text = fmt::format("{} vector of {}", name_of(view.type()), view.rows());
    if (view.ld() != 1 || view.is_reversed()) {
      text += fmt::format(", inc {}{}", view.is_reversed() ? "-" : "", view.ld());
    }
  } else {
    text = fmt::format("{}×{} {} {}", view.rows(), view.cols(), name_of(view.layout()),
                       name_of(view.type()));
    if (view.ld() != ops::line_length(view)) text += fmt::format(", ld {}", view.ld());
  }
  if (view.offset() != 0) text += fmt::format(", offset {}", view.offset());
  if (view.batch() != 1) {
    text += fmt::format(", batch {} with stride {}", view.batch(), view.batch_stride());
  }
  return view.is_conjugated() ? text + ", conjugated" : text;
}

}  // namespace cltile
