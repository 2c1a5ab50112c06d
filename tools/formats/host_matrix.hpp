// Matrices in host memory, such as a mapped device buffer.
#pragma once

#include <cltile/types.hpp>

#include <complex>
#include <cstddef>
#include <vector>

namespace cltile::formats {

/// Holds an element of any type exactly.
using Number = std::complex<double>;

struct Shape {
  Type type = Type::float64;
  Layout layout = row_major;
  std::size_t rows = 0;
  std::size_t cols = 0;
  std::size_t batch = 1;
  /// A three-dimensional array, even if it holds one matrix.
  bool is_batch = false;

  std::size_t count() const { return rows * cols * batch; }
  std::size_t bytes() const { return count() * size_of(type); }
  std::size_t index(std::size_t item, std::size_t row, std::size_t col) const {
    return item * rows * cols + (layout == row_major ? row * cols + col : col * rows + row);
  }
};

/// Throws ContentError if an array has more dimensions than a batch.
void check_dimensions(std::size_t count);

/// The shape of an array in MATLAB's order, whose third side counts the matrices of a batch.
Shape shape_of_pages(Type type, std::vector<std::size_t> sides);

/// The complex type that holds every value of `type`.
constexpr Type complex_type(Type type) {
  return real_type(type) == Type::float64 ? Type::complex128 : Type::complex64;
}

/// Whether a finite part of `value` would become infinite in `type`.
bool overflows(Number value, Type type);

/// Tightly packed elements that someone else owns.
class HostMatrix {
 public:
  HostMatrix(const Shape& shape, void* data) : shape_(shape), data_(data) {}

  const Shape& shape() const { return shape_; }
  char* bytes() const { return static_cast<char*>(data_); }

  Number get(std::size_t index) const {
    return visit_type(shape_.type, [&]<class T>(T) {
      const Scalar value = static_cast<const T*>(data_)[index];
      return Number(value.re, value.im);
    });
  }

  /// Rounds to the matrix's type. Throws ContentError if the value overflows it.
  void set(std::size_t index, Number value) {
    visit_type(shape_.type, [&]<class T>(T) {
      if constexpr (is_complex(type_of<T>)) {
        static_cast<T*>(data_)[index] = T(value);
      } else {
        static_cast<T*>(data_)[index] = T(value.real());
      }
    });
    if (real_type(shape_.type) != Type::float64) check_rounding(index, value);
  }

  /// Sets every element to zero.
  HostMatrix& clear();

  std::size_t count_not_finite() const;

  /// How many values given to `set` were too small for the type, and became zero.
  std::size_t underflows() const { return underflows_; }

 private:
  void check_rounding(std::size_t index, Number value);

  Shape shape_;
  void* data_;
  std::size_t underflows_ = 0;
};

}  // namespace cltile::formats
