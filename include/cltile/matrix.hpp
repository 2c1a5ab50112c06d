// Matrices and vectors that own their device memory. New ones hold no particular values.
#pragma once

#include <cltile/context.hpp>
#include <cltile/transfer.hpp>
#include <cltile/view.hpp>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace cltile {

/// A matrix's elements in host memory, in its layout. The device may use the matrix again once
/// every copy of the mapping is gone.
template <class T>
class Mapping {
 public:
  Mapping(std::shared_ptr<void> memory, std::size_t count)
      : memory_(std::move(memory)), count_(count) {}

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return count_; }
  T* begin() const { return data(); }
  T* end() const { return data() + count_; }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  std::shared_ptr<void> memory_;
  std::size_t count_;
};

/// An owning matrix whose element type is known at run time. Copies share the buffer.
class CLTILE_API AnyMatrix : public View {
 public:
  AnyMatrix(const Context& context, Type type, std::size_t rows, std::size_t cols,
            Layout layout = row_major, std::size_t batch = 1);

  const Context& context() const { return context_; }
  /// Waits for earlier calls. Copies nothing where the device shares memory with the host.
  std::shared_ptr<void> map_memory() const;
  Mapping<std::byte> map_bytes() const { return {map_memory(), element_count() * size_of(type())}; }

 private:
  AnyMatrix(const Context& context, std::shared_ptr<_cl_mem> memory, const View& shape);

  Context context_;
  std::shared_ptr<_cl_mem> memory_;
};

namespace detail {

/// A typed view together with the memory behind it. It can be moved, but not copied by accident.
template <class TypedView>
class Owner : public TypedView {
  using T = typename TypedView::value_type;

 public:
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;
  Owner(Owner&&) noexcept = default;
  Owner& operator=(Owner&&) noexcept = default;
  ~Owner() = default;

  const TypedView& view() const { return *this; }

  /// The host's elements are in `host_layout`, or else in the matrix's own.
  void upload(std::span<const T> host, std::optional<Layout> host_layout = {}) const {
    cltile::upload(storage_.context(), host, *this, host_layout);
  }
  void upload(std::initializer_list<T> host, std::optional<Layout> host_layout = {}) const {
    upload(std::span(host.begin(), host.size()), host_layout);
  }
  std::vector<T> download(std::optional<Layout> host_layout = {}) const {
    return cltile::download(storage_.context(), *this, host_layout);
  }
  Mapping<T> map() const { return {storage_.map_memory(), this->element_count()}; }

 protected:
  Owner(AnyMatrix storage, bool as_vector)
      : TypedView(as_vector ? storage.column(0) : View(storage)), storage_(std::move(storage)) {}

 private:
  AnyMatrix storage_;
};

}  // namespace detail

template <Element T>
class Matrix : public detail::Owner<MatrixView<T>> {
 public:
  Matrix(const Context& context, std::size_t rows, std::size_t cols, Layout layout = row_major,
         std::size_t batch = 1)
      : Matrix::Owner(AnyMatrix(context, type_of<T>, rows, cols, layout, batch), false) {}
};

template <Element T>
class Vector : public detail::Owner<VectorView<T>> {
 public:
  Vector(const Context& context, std::size_t size, std::size_t batch = 1)
      : Vector::Owner(AnyMatrix(context, type_of<T>, size, 1, row_major, batch), true) {}
};

}  // namespace cltile
