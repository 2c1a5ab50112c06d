// CLBlast's arguments as cltile's. What CLBlast would refuse, these refuse too, with
// InvalidArgument.
#pragma once

#include <clblast.h>

#include <cltile/operations.hpp>
#include <type_traits>

namespace cltile::drop_in {

/// CLBlast's half is a cl_half, which C++ takes for an integer.
template <class T>
using ElementOf = std::conditional_t<std::is_same_v<T, cl_half>, Half, T>;

template <class T>
inline constexpr Type type_for = type_of<ElementOf<T>>;

template <class T>
Scalar scalar(T value) {
  return value;
}
Scalar scalar(cl_half value);

/// op(A), where `rows` and `cols` are its own sizes and not those of A as stored.
View matrix(Type type, clblast::Layout layout, clblast::Transpose op, std::size_t rows,
            std::size_t cols, cl_mem buffer, std::size_t offset, std::size_t ld);

View matrix(Type type, clblast::Layout layout, std::size_t rows, std::size_t cols, cl_mem buffer,
            std::size_t offset, std::size_t ld);

View vector(Type type, std::size_t size, cl_mem buffer, std::size_t offset, std::size_t inc);

Triangle triangle_of(clblast::Triangle triangle);

}  // namespace cltile::drop_in
