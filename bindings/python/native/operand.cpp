#include "bindings/python/native/operand.hpp"

#include <algorithm>
#include <cltile/error.hpp>
#include <string>

namespace cltile::python {
namespace {

Type type_in(py::handle array) {
  static const Attribute dtype("dtype"), code("char"), is_native("isnative");
  const py::object type = dtype.of(array);
  if (is_native.of(type).cast<bool>()) {
    switch (PyUnicode_ReadChar(code.of(type).ptr(), 0)) {
      case 'e': return Type::float16;
      case 'f': return Type::float32;
      case 'd': return Type::float64;
      case 'F': return Type::complex64;
      case 'D': return Type::complex128;
      default: break;
    }
  }
  throw py::type_error("cltile takes float16, float32, float64, complex64 and complex128, not " +
                       std::string(py::str(type)));
}

py::tuple shape_in(py::handle array) {
  static const Attribute shape("shape");
  return shape.of(array);
}

cl_mem buffer_in(py::handle array) {
  static const Attribute base_data("base_data");
  const py::object memory = base_data.of(array);
  if (memory.is_none()) return nullptr;
  try {
    return handle_of<cl_mem>(memory);
  } catch (const py::error_already_set& error) {
    if (!error.matches(PyExc_AttributeError)) throw;
    throw py::type_error("a PyOpenCL array must lie in a buffer, not in shared virtual memory");
  }
}

std::ptrdiff_t in_elements(py::handle bytes, Type type) {
  const auto count = bytes.cast<std::ptrdiff_t>();
  const auto size = static_cast<std::ptrdiff_t>(size_of(type));
  if (count % size != 0) {
    throw InvalidArgument("an array's offset and strides must be whole numbers of elements");
  }
  return count / size;
}

}  // namespace

std::size_t rank_of(py::handle array) { return shape_in(array).size(); }

Operand::Operand(const Argument& argument) : use_(argument.use) {
  static const Attribute strides("strides"), offset("offset");
  const py::handle array = argument.array;
  if (array.is_none()) return;
  type_ = type_in(array);

  const py::tuple sizes = shape_in(array), steps = strides.of(array);
  batch_.reserve(sizes.size());
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    const auto size = sizes[axis].cast<std::ptrdiff_t>();
    batch_.push_back({size, size > 1 ? in_elements(steps[axis], type_) : 0});
  }
  if (std::ranges::count(batch_, 0, &Axis::size) > 0) {
    for (Axis& axis : batch_) axis.step = 0;  // an empty array's strides can be anything
  }
  const auto take_last_axis = [&] {
    if (batch_.empty()) throw InvalidArgument("an array has too few dimensions");
    const Axis last = batch_.back();
    batch_.pop_back();
    return last;
  };
  if (argument.axes.cols) cols_ = take_last_axis();
  if (argument.axes.rows) rows_ = take_last_axis();

  if (py::isinstance<py::buffer>(array)) {
    host_ = py::reinterpret_borrow<py::buffer>(array).request(use_ != Use::read);
  } else {
    buffer_ = buffer_in(array);
    if (buffer_ != nullptr) offset_ = in_elements(offset.of(array), type_);
  }
}

Operand::Axis Operand::batch_axis(std::size_t from_last) const {
  return from_last < batch_.size() ? batch_[batch_.size() - 1 - from_last] : Axis{};
}

View Operand::first_matrix(std::ptrdiff_t offset) const {
  const auto rows = static_cast<std::size_t>(rows_.size);
  const auto cols = static_cast<std::size_t>(cols_.size);
  if (buffer_ == nullptr || rows * cols <= 1) {
    return {buffer_, type_, row_major, rows, cols, {}, static_cast<std::size_t>(offset)};
  }
  if (rows == 1 || cols == 1) {
    const auto [size, step] = cols == 1 ? rows_ : cols_;
    const std::ptrdiff_t lowest = step < 0 ? offset + (size - 1) * step : offset;
    const View vector(cltile_vector{buffer_, static_cast<cltile_type>(type_), rows * cols,
                                    static_cast<std::size_t>(lowest), step, 1, 0, 0});
    return cols == 1 ? vector : vector.transposed();
  }
  const bool by_rows = cols_.step == 1;
  const std::ptrdiff_t ld = by_rows ? rows_.step : cols_.step;
  if (ld < 0 || (!by_rows && rows_.step != 1)) {
    throw InvalidArgument(
        "a matrix on the device needs contiguous rows or columns in ascending order, but its steps "
        "are " +
        std::to_string(rows_.step) + " and " + std::to_string(cols_.step) + " elements");
  }
  return View(buffer_, type_, by_rows ? row_major : col_major, rows, cols,
              static_cast<std::size_t>(ld), static_cast<std::size_t>(offset));
}

View Operand::view(std::ptrdiff_t shift, std::ptrdiff_t count, std::ptrdiff_t step) const {
  return first_matrix(offset_ + shift)
      .batched(static_cast<std::size_t>(count), static_cast<std::size_t>(step));
}

std::span<std::byte> Operand::host_bytes() const {
  return {static_cast<std::byte*>(host_->ptr),
          static_cast<std::size_t>(host_->size * host_->itemsize)};
}

void Operand::upload(const Context& context, std::span<const Operand> earlier) {
  if (!host_ || host_->size == 0) return;
  for (const Operand& other : earlier) {
    if (use_ == Use::read && other.use_ == Use::read && other.host_ &&
        other.host_->ptr == host_->ptr && other.host_bytes().size() == host_bytes().size()) {
      buffer_ = other.buffer_;
      return;
    }
  }
  const std::ptrdiff_t count = host_->size / (rows_.size * cols_.size);
  staged_.emplace(context, type_, rows_.size, cols_.size, row_major, count);
  buffer_ = staged_->buffer();
  if (use_ != Use::write) upload_bytes(context, host_bytes(), *staged_);
}

void Operand::download(const Context& context) const {
  if (staged_ && use_ != Use::read) download_bytes(context, *staged_, host_bytes());
}

}  // namespace cltile::python
