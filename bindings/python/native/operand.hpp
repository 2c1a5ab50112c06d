// A NumPy or PyOpenCL array as a batch of views.
#pragma once

#include <pybind11/pybind11.h>

#include <cltile/matrix.hpp>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace cltile::python {

namespace py = pybind11;

/// Which sides of a matrix an array's last axes are. The axes before them are its batch.
struct Axes {
  bool rows, cols;
};
inline constexpr Axes as_matrix{true, true}, as_column{true, false}, as_row{false, true},
    as_element{false, false};

enum class Use { read, write, update };

struct Argument {
  /// A PyOpenCL array, a NumPy array without gaps or negative strides, or None.
  py::handle array;
  Axes axes = as_matrix;
  Use use = Use::read;
};

/// An attribute's name, made once, because making it takes as long as the lookup.
class Attribute {
 public:
  explicit Attribute(const char* name) : name_(PyUnicode_InternFromString(name)) {}
  py::object of(py::handle object) const { return py::getattr(object, name_); }

 private:
  py::handle name_;
};

/// The OpenCL handle inside one of PyOpenCL's objects.
template <class Raw>
Raw handle_of(py::handle object) {
  static const Attribute int_ptr("int_ptr");
  void* address = PyLong_AsVoidPtr(int_ptr.of(object).ptr());
  if (PyErr_Occurred() != nullptr) throw py::error_already_set();
  return static_cast<Raw>(address);
}

std::size_t rank_of(py::handle array);

/// It is made and destroyed with the GIL held. Its methods do not need the GIL.
class Operand {
 public:
  explicit Operand(const Argument& argument);

  struct Axis {
    std::ptrdiff_t size = 1, step = 0;
  };

  std::size_t batch_rank() const { return batch_.size(); }
  /// Counts from the last axis of the batch. An axis that broadcasts has the step 0.
  Axis batch_axis(std::size_t from_last) const;
  /// `count` matrices, `step` elements apart, the first of which is `shift` past the array's first.
  View view(std::ptrdiff_t shift, std::ptrdiff_t count, std::ptrdiff_t step) const;

  /// Gives a NumPy array device memory. Two inputs in the same host memory share it, so that the
  /// library notices a symmetric product.
  void upload(const Context& context, std::span<const Operand> earlier);
  void download(const Context& context) const;

 private:
  View first_matrix(std::ptrdiff_t offset) const;
  std::span<std::byte> host_bytes() const;

  Use use_;
  Type type_ = Type::float32;
  std::vector<Axis> batch_;
  Axis rows_, cols_;
  std::ptrdiff_t offset_ = 0;
  cl_mem buffer_ = nullptr;
  std::optional<py::buffer_info> host_;
  std::optional<AnyMatrix> staged_;
};

}  // namespace cltile::python
