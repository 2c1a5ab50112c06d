#include "bindings/clblast/arguments.hpp"

#include <fmt/core.h>

#include <cltile/error.hpp>

namespace cltile::drop_in {
namespace {

template <class Enum>
[[noreturn]] void refuse_value(const char* kind, Enum value) {
  throw InvalidArgument(fmt::format("{} is not a {}", static_cast<int>(value), kind));
}

Layout layout_of(clblast::Layout layout) {
  switch (layout) {
    case clblast::Layout::kRowMajor: return row_major;
    case clblast::Layout::kColMajor: return col_major;
  }
  refuse_value("layout", layout);
}

}  // namespace

Scalar scalar(cl_half value) {
  Half half;
  half.bits = value;
  return half;
}

View matrix(Type type, clblast::Layout layout, std::size_t rows, std::size_t cols, cl_mem buffer,
            std::size_t offset, std::size_t ld) {
  if (rows == 0 || cols == 0) throw InvalidArgument("a size is 0");
  return {buffer, type, layout_of(layout), rows, cols, ld, offset};
}

View matrix(Type type, clblast::Layout layout, clblast::Transpose op, std::size_t rows,
            std::size_t cols, cl_mem buffer, std::size_t offset, std::size_t ld) {
  const auto flipped = [&] { return matrix(type, layout, cols, rows, buffer, offset, ld); };
  switch (op) {
    case clblast::Transpose::kNo: return matrix(type, layout, rows, cols, buffer, offset, ld);
    case clblast::Transpose::kYes: return flipped().transposed();
    case clblast::Transpose::kConjugate: return flipped().adjoint();
  }
  refuse_value("transposition", op);
}

// The increment stays unsigned. A negative one then reaches past any buffer, and goes to CLBlast.
View vector(Type type, std::size_t size, cl_mem buffer, std::size_t offset, std::size_t inc) {
  return matrix(type, clblast::Layout::kRowMajor, size, 1, buffer, offset, inc).column(0);
}

Triangle triangle_of(clblast::Triangle triangle) {
  switch (triangle) {
    case clblast::Triangle::kUpper: return Triangle::upper;
    case clblast::Triangle::kLower: return Triangle::lower;
  }
  refuse_value("triangle", triangle);
}

}  // namespace cltile::drop_in
