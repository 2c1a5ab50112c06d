// A matrix, a vector or a batch of either, on the device and on the host.
#pragma once

#include <cltile/matrix.hpp>
#include <complex>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace cltile::benchmark {

/// Host memory, aligned like a device buffer so that host libraries are not handicapped.
class Bytes {
 public:
  explicit Bytes(std::size_t size) : lines_(size / sizeof(Line) + 1), size_(size) {}

  template <class T = std::byte>
  std::span<T> as() {
    return {reinterpret_cast<T*>(lines_.data()), size_ / sizeof(T)};
  }
  template <class T = std::byte>
  std::span<const T> as() const {
    return {reinterpret_cast<const T*>(lines_.data()), size_ / sizeof(T)};
  }
  std::size_t size() const { return size_; }

 private:
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };
  std::vector<Line> lines_;
  std::size_t size_;
};

/// One vector for each matrix of a batch, end to end.
using Numbers = std::vector<std::complex<double>>;

class Operand {
 public:
  /// All zeros on the host. An `ld` of zero packs it tightly.
  Operand(const Context& context, Type type, Layout layout, std::size_t rows, std::size_t cols,
          std::size_t batch = 1, std::size_t ld = 0);

  const View& view() const { return view_; }
  /// The whole buffer as it was first uploaded.
  const Bytes& host() const { return *host_; }
  /// The bytes of the view's own elements.
  double bytes() const {
    return static_cast<double>(view_.element_count() * size_of(view_.type()));
  }
  /// These share both memories.
  Operand transposed() const { return viewed(view_.transposed()); }
  Operand diagonal() const { return viewed(view_.diagonal()); }
  Operand as_vector() const { return viewed(view_.column(0)); }

  /// Fills and uploads seeded multiples of 2^-bits from -1 to 1.
  Operand& randomize(unsigned seed, int bits);
  /// Fills and uploads well-conditioned matrices that elimination must reorder.
  Operand& randomize_invertible(unsigned seed);
  /// Fills and uploads well-conditioned positive definite matrices.
  Operand& randomize_definite(unsigned seed);
  /// Fills and uploads ones on the diagonal.
  Operand& set_identity();

  /// Puts host() on the device.
  void upload() const;
  Bytes download() const;

  /// This matrix times `vectors`, or the same view of other memory times them.
  Numbers times(const Numbers& vectors) const { return times(vectors, *host_); }
  Numbers times(const Numbers& vectors, const Bytes& memory) const;
  /// Each row times the same row of a matrix that lies as this one does.
  Numbers row_dots(const Operand& other) const;
  /// Seeded vectors that this matrix can multiply.
  Numbers probe() const;

 private:
  Operand viewed(const View& view) const;

  AnyMatrix storage_;
  View view_;
  std::shared_ptr<Bytes> host_;
};

/// Completes packed n×n matrices from the lower triangles that they have as column-major ones.
template <class T>
void make_hermitian(std::span<T> elements, std::size_t n) {
  for (std::size_t first = 0; first < elements.size(); first += n * n) {
    for (std::size_t col = 0; col < n; ++col) {
      for (std::size_t row = col; row < n; ++row) {
        const T x = elements[first + row + col * n];
        T& image = elements[first + col + row * n];
        if constexpr (is_complex(type_of<T>)) {
          image = row == col ? T(x.real()) : conj(x);
        } else {
          image = x;
        }
      }
    }
  }
}

/// The largest difference over the largest expected entry; infinite if any is NaN.
double relative_difference(const Numbers& found, const Numbers& expected);

}  // namespace cltile::benchmark
