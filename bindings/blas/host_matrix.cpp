#include "bindings/blas/host_matrix.hpp"

#include <cstring>

namespace cltile::blas {
namespace {

// A line is a row or a column, whichever is contiguous.
std::byte* address(const HostMatrix& a, std::size_t line, std::size_t place) {
  const auto index = static_cast<std::ptrdiff_t>(line) * a.ld + static_cast<std::ptrdiff_t>(place);
  return a.first + index * static_cast<std::ptrdiff_t>(size_of(a.type));
}

// Calls `visit(host address, packed position, size)` for each contiguous run of bytes.
template <class Visit>
void for_each_run(const HostMatrix& a, const Visit& visit) {
  const bool by_rows = a.layout == row_major;
  const std::size_t lines = by_rows ? a.rows : a.cols;
  const std::size_t length = by_rows ? a.cols : a.rows;
  const bool starts_at_diagonal = a.triangle == (by_rows ? Triangle::upper : Triangle::lower);
  const bool ends_at_diagonal = a.triangle && !starts_at_diagonal;
  const std::size_t size = size_of(a.type);
  for (std::size_t line = 0; line < lines; ++line) {
    const std::size_t begin = starts_at_diagonal ? line : 0;
    const std::size_t end = ends_at_diagonal ? line + 1 : length;
    visit(address(a, line, begin), (line * length + begin) * size, (end - begin) * size);
  }
}

}  // namespace

HostMatrix HostMatrix::block(std::size_t row, std::size_t col, std::size_t height,
                             std::size_t width) const {
  std::byte* corner = layout == row_major ? address(*this, row, col) : address(*this, col, row);
  // A block that does not start on the diagonal lies wholly inside the triangle.
  return {corner, type, layout,     height,
          width,  ld,   conjugated, row == col ? triangle : std::nullopt};
}

void HostMatrix::pack(std::byte* to) const {
  for_each_run(*this, [&](const std::byte* run, std::size_t position, std::size_t size) {
    std::memcpy(to + position, run, size);
  });
}

void HostMatrix::unpack(const std::byte* from) const {
  for_each_run(*this, [&](std::byte* run, std::size_t position, std::size_t size) {
    std::memcpy(run, from + position, size);
  });
}

}  // namespace cltile::blas
