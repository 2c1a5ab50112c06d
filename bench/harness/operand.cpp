#include "bench/harness/operand.hpp"

#include <algorithm>
#include <cltile/operations.hpp>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

namespace cltile::benchmark {
namespace {

// The rows of a row-major matrix, or the columns of a column-major one.
std::size_t line_count(Layout layout, std::size_t rows, std::size_t cols) {
  return layout == row_major ? rows : cols;
}

std::size_t line_length(Layout layout, std::size_t rows, std::size_t cols) {
  return layout == row_major ? cols : rows;
}

template <class T>
auto widened(T element) {
  if constexpr (std::same_as<T, Half>) {
    return double{static_cast<float>(element)};
  } else if constexpr (is_complex(type_of<T>)) {
    return std::complex<double>(element);
  } else {
    return double{element};
  }
}

// Calls visit(item, row, col, element) in memory order.
template <class T, class Visit>
void visit_elements(const View& view, std::span<T> memory, const Visit& visit) {
  const bool by_rows = view.layout() == row_major;
  const std::size_t lines = line_count(view.layout(), view.rows(), view.cols());
  const std::size_t length = line_length(view.layout(), view.rows(), view.cols());
  for (std::size_t item = 0; item < view.batch(); ++item) {
    for (std::size_t line = 0; line < lines; ++line) {
      T* elements = memory.data() + item * view.batch_stride() + line * view.ld();
      for (std::size_t at = 0; at < length; ++at) {
        visit(item, by_rows ? line : at, by_rows ? at : line, elements[at]);
      }
    }
  }
}

// Sets each element to a random multiple of 2^-bits, plus shift(item, row, col).
template <class Shift>
void fill_randomly(const View& view, Bytes& memory, unsigned seed, int bits, const Shift& shift) {
  std::mt19937_64 random(seed);
  const double step = std::ldexp(1.0, -bits);
  const std::uint64_t choices = (std::uint64_t{2} << bits) + 1;
  const auto draw = [&] {
    return static_cast<double>((random() >> 32) * choices >> 32) * step - 1;
  };
  visit_type(view.type(), [&]<class T>(T) {
    visit_elements(view, memory.as<T>(), [&](auto item, auto row, auto col, T& element) {
      const double real = draw() + shift(item, row, col);
      if constexpr (is_complex(type_of<T>)) {
        element = T(std::complex<double>(real, draw()));
      } else {
        element = static_cast<T>(real);
      }
    });
  });
}

}  // namespace

Operand::Operand(const Context& context, Type type, Layout layout, std::size_t rows,
                 std::size_t cols, std::size_t batch, std::size_t ld)
    : storage_(context, type, line_count(layout, rows, cols),
               std::max(ld, line_length(layout, rows, cols)), row_major, batch),
      view_(View(storage_.buffer(), type, layout, rows, cols, storage_.cols())
                .batched(batch, storage_.rows() * storage_.cols())),
      host_(std::make_shared<Bytes>(storage_.element_count() * size_of(type))) {}

Operand Operand::viewed(const View& view) const {
  Operand other = *this;
  other.view_ = view;
  return other;
}

Operand& Operand::randomize(unsigned seed, int bits) {
  fill_randomly(view_, *host_, seed, bits, [](auto...) { return 0.0; });
  upload();
  return *this;
}

Operand& Operand::randomize_invertible(unsigned seed) {
  // One large entry in each row and column outweighs the rest, whose norm is about √n.
  const std::size_t n = view_.rows();
  const double weight = 2 * std::sqrt(static_cast<double>(n)) + 2;
  std::mt19937_64 random(seed);
  std::vector<std::size_t> heavy_column(n * view_.batch());
  for (auto item = heavy_column.begin(); item != heavy_column.end(); item += n) {
    std::iota(item, item + n, 0);
    std::shuffle(item, item + n, random);
  }
  fill_randomly(view_, *host_, seed, 20, [&](auto item, auto row, auto col) {
    return heavy_column[item * n + row] == col ? weight : 0.0;
  });
  upload();
  return *this;
}

Operand& Operand::randomize_definite(unsigned seed) {
  const std::size_t n = view_.rows();
  const double weight = 2 * std::sqrt(static_cast<double>(n)) + 2;
  fill_randomly(view_, *host_, seed, 20,
                [&](auto, auto row, auto col) { return row == col ? weight : 0.0; });
  visit_type(view_.type(), [&]<class T>(T) { make_hermitian(host_->as<T>(), n); });
  upload();
  return *this;
}

Operand& Operand::set_identity() {
  cltile::set_identity(storage_.context(), view_);
  *host_ = download();
  return *this;
}

void Operand::upload() const { upload_bytes(storage_.context(), host_->as(), storage_); }

Bytes Operand::download() const {
  Bytes memory(host_->size());
  download_bytes(storage_.context(), storage_, memory.as());
  return memory;
}

Numbers Operand::times(const Numbers& vectors, const Bytes& memory) const {
  const std::size_t rows = view_.rows(), cols = view_.cols();
  Numbers products(rows * view_.batch());
  visit_type(view_.type(), [&]<class T>(T) {
    visit_elements(view_, memory.as<T>(), [&](auto item, auto row, auto col, T element) {
      products[item * rows + row] += widened(element) * vectors[item * cols + col];
    });
  });
  return products;
}

Numbers Operand::row_dots(const Operand& other) const {
  Numbers dots(view_.rows() * view_.batch());
  visit_type(view_.type(), [&]<class T>(T) {
    const auto own = host().as<T>(), others = other.host().as<T>();
    visit_elements(view_, own, [&](auto item, auto row, auto, const T& element) {
      dots[item * view_.rows() + row] += widened(element) * widened(others[&element - own.data()]);
    });
  });
  return dots;
}

Numbers Operand::probe() const {
  std::mt19937_64 random(view_.cols());
  Numbers vectors(view_.cols() * view_.batch());
  // Modulus 1 gives every column the same weight.
  for (auto& entry : vectors) entry = std::polar(1.0, static_cast<double>(random() >> 44));
  return vectors;
}

double relative_difference(const Numbers& found, const Numbers& expected) {
  double difference = 0, size = std::numeric_limits<double>::min();
  for (std::size_t index = 0; index < expected.size(); ++index) {
    const double here = std::norm(found[index] - expected[index]);
    if (std::isnan(here)) return std::numeric_limits<double>::infinity();
    difference = std::max(difference, here);
    size = std::max(size, std::norm(expected[index]));
  }
  return std::sqrt(difference / size);
}

}  // namespace cltile::benchmark
