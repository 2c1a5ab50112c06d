// Views describe elements in a cl_mem and own nothing. Sizes, offsets and strides count elements.
// Each operation checks its views against their buffers.
#pragma once

#include <cltile/handles.hpp>
#include <cltile/types.hpp>

#include <cstddef>
#include <optional>
#include <string>

namespace cltile {

/// A matrix, a vector or a batch of either, whose element type is known at run time.
/// A vector is an n×1 row-major matrix whose leading dimension is the size of its increment.
class CLTILE_API View {
 public:
  /// Tightly packed unless `ld` is given.
  View(Handle<cl_mem> buffer, Type type, Layout layout, std::size_t rows, std::size_t cols,
       std::optional<std::size_t> ld = {}, std::size_t offset = 0);
  View(const cltile_matrix& matrix) : fields_(matrix) {}
  View(const cltile_vector& vector);

  cl_mem buffer() const { return fields_.buffer; }
  Type type() const { return static_cast<Type>(fields_.type); }
  Layout layout() const { return static_cast<Layout>(fields_.layout); }
  std::size_t rows() const { return fields_.rows; }
  std::size_t cols() const { return fields_.cols; }
  std::size_t ld() const { return fields_.ld; }
  /// The lowest address of any element.
  std::size_t offset() const { return fields_.offset; }
  std::size_t batch() const { return fields_.batch; }
  std::size_t batch_stride() const { return fields_.batch_stride; }
  bool is_conjugated() const { return fields_.conjugate != 0; }
  bool is_vector() const { return is_vector_; }
  /// True for a vector with a negative increment, and for views taken from one.
  bool is_reversed() const { return is_reversed_; }
  bool empty() const { return rows() == 0 || cols() == 0 || batch() == 0; }
  /// The elements of the whole batch.
  std::size_t element_count() const { return rows() * cols() * batch(); }
  /// The same view for the C interface. Throws for a reversed one, which has no such form.
  cltile_matrix c_matrix() const;

  View transposed() const;
  View conjugated() const;
  View adjoint() const { return transposed().conjugated(); }
  /// These throw InvalidArgument for a part that reaches outside this view.
  View block(std::size_t row, std::size_t col, std::size_t rows, std::size_t cols) const;
  View row(std::size_t index) const;
  View column(std::size_t index) const;
  /// A vector of min(rows, cols) elements, for each matrix of a batch.
  View diagonal() const;
  /// One matrix of a batch.
  View item(std::size_t index) const;
  /// `count` such matrices, `stride` apart; by default each follows the one before.
  View batched(std::size_t count, std::optional<std::size_t> stride = {}) const;

 protected:
  void require_type(Type expected) const;

 private:
  cltile_matrix fields_;
  bool is_vector_ = false;
  bool is_reversed_ = false;
};

/// For messages: "9×6 row-major float", with the batch, offset and strides where they matter.
CLTILE_API std::string describe(const View& view);

template <Element T>
class VectorView;

template <Element T>
class MatrixView : public View {
 public:
  using value_type = T;

  MatrixView(Handle<cl_mem> buffer, Layout layout, std::size_t rows, std::size_t cols,
             std::optional<std::size_t> ld = {}, std::size_t offset = 0)
      : View(buffer, type_of<T>, layout, rows, cols, ld, offset) {}
  explicit MatrixView(const View& view) : View(view) { require_type(type_of<T>); }

  MatrixView transposed() const { return MatrixView(View::transposed()); }
  MatrixView conjugated() const { return MatrixView(View::conjugated()); }
  MatrixView adjoint() const { return MatrixView(View::adjoint()); }
  MatrixView block(std::size_t row, std::size_t col, std::size_t rows, std::size_t cols) const {
    return MatrixView(View::block(row, col, rows, cols));
  }
  VectorView<T> row(std::size_t index) const { return VectorView<T>(View::row(index)); }
  VectorView<T> column(std::size_t index) const { return VectorView<T>(View::column(index)); }
  VectorView<T> diagonal() const { return VectorView<T>(View::diagonal()); }
  MatrixView item(std::size_t index) const { return MatrixView(View::item(index)); }
  MatrixView batched(std::size_t count, std::optional<std::size_t> stride = {}) const {
    return MatrixView(View::batched(count, stride));
  }
};

template <Element T>
class VectorView : public MatrixView<T> {
 public:
  /// With a negative `inc`, `offset` is the lowest address and the vector runs backwards to it.
  VectorView(Handle<cl_mem> buffer, std::size_t size, std::ptrdiff_t inc = 1,
             std::size_t offset = 0)
      : MatrixView<T>(cltile_vector{buffer.get(), static_cast<cltile_type>(type_of<T>), size,
                                    offset, inc, 1, size, 0}) {}

  std::size_t size() const { return this->rows(); }
  std::ptrdiff_t inc() const {
    const auto step = static_cast<std::ptrdiff_t>(this->ld());
    return this->is_reversed() ? -step : step;
  }

  VectorView conjugated() const { return VectorView(View::conjugated()); }
  VectorView segment(std::size_t first, std::size_t size) const {
    return VectorView(View::block(first, 0, size, 1));
  }
  VectorView item(std::size_t index) const { return VectorView(View::item(index)); }
  VectorView batched(std::size_t count, std::optional<std::size_t> stride = {}) const {
    return VectorView(View::batched(count, stride));
  }

 protected:
  explicit VectorView(const View& vector) : MatrixView<T>(vector) {}
  friend class MatrixView<T>;
};

}  // namespace cltile
