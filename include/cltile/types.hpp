// Element types, layouts and scalars.
#pragma once

#include <cltile/c/base.h>

#include <array>
#include <cfloat>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace cltile {

enum class Type {
  float32 = CLTILE_FLOAT,
  float64 = CLTILE_DOUBLE,
  complex64 = CLTILE_COMPLEX_FLOAT,
  complex128 = CLTILE_COMPLEX_DOUBLE,
  float16 = CLTILE_HALF,
};

enum class Layout { row_major = CLTILE_ROW_MAJOR, col_major = CLTILE_COL_MAJOR };
inline constexpr Layout row_major = Layout::row_major;
inline constexpr Layout col_major = Layout::col_major;

/// An IEEE half-precision number. It is a storage format: arithmetic on it runs in float.
struct CLTILE_API Half {
  std::uint16_t bits = 0;

  Half() = default;
  explicit Half(double value);
  explicit operator float() const;
};

namespace detail {

/// How one real number is stored.
struct NumberFormat {
  Type type;
  Type computed_in;
  int precision;  ///< names the format in the kernels
  int digits;     ///< significant bits
  double least_normal, largest;
  double tolerance;  ///< the default of `compare`
};

inline constexpr NumberFormat binary16{Type::float16, Type::float32, 16, 11, 0x1p-14, 65504, 2e-3};
inline constexpr NumberFormat binary32{Type::float32, Type::float32, 32,  24,
                                       FLT_MIN,       FLT_MAX,       1e-5};
inline constexpr NumberFormat binary64{Type::float64, Type::float64, 64,   53,
                                       DBL_MIN,       DBL_MAX,       1e-12};

template <class T>
struct TypeRow {
  Type type;
  std::string_view name, numpy_name;
  NumberFormat part;
};

/// The element types. Everything below is read from this table.
inline constexpr std::tuple type_table{
    TypeRow<float>{Type::float32, "float", "float32", binary32},
    TypeRow<double>{Type::float64, "double", "float64", binary64},
    TypeRow<std::complex<float>>{Type::complex64, "complex-float", "complex64", binary32},
    TypeRow<std::complex<double>>{Type::complex128, "complex-double", "complex128", binary64},
    TypeRow<Half>{Type::float16, "half", "float16", binary16},
};

/// A value that is not a type gets the last row.
template <std::size_t Index = 0, class Function>
constexpr decltype(auto) visit_row(Type type, const Function& function) {
  if constexpr (Index + 1 < std::tuple_size_v<decltype(type_table)>) {
    if (type != std::get<Index>(type_table).type) return visit_row<Index + 1>(type, function);
  }
  return function(std::get<Index>(type_table));
}

template <class T>
inline constexpr bool has_row = std::apply(
    [](auto... rows) { return (std::same_as<decltype(rows), TypeRow<T>> || ...); }, type_table);

constexpr NumberFormat format_of(Type type) {
  return visit_row(type, [](const auto& row) { return row.part; });
}

}  // namespace detail

inline constexpr std::array all_types =
    std::apply([](auto... rows) { return std::array{rows.type...}; }, detail::type_table);

template <class T>
concept Element = detail::has_row<T>;

template <Element T>
inline constexpr Type type_of = std::get<detail::TypeRow<T>>(detail::type_table).type;

/// Calls `function` with a zero of the C++ type that `type` names.
template <class Function>
constexpr decltype(auto) visit_type(Type type, Function&& function) {
  return detail::visit_row(
      type, [&]<class T>(const detail::TypeRow<T>&) -> decltype(auto) { return function(T{}); });
}

constexpr std::size_t size_of(Type type) {
  return visit_type(type, [](auto element) { return sizeof element; });
}

constexpr bool is_complex(Type type) {
  return detail::visit_row(type, [](const auto& row) { return row.type != row.part.type; });
}

/// The type of an element's real part.
constexpr Type real_type(Type type) { return detail::format_of(type).type; }

constexpr std::string_view name_of(Type type) {
  return detail::visit_row(type, [](const auto& row) { return row.name; });
}

constexpr std::string_view name_of(Layout layout) {
  return layout == row_major ? "row-major" : "column-major";
}

/// An alpha or beta: any real or complex number.
struct Scalar {
  double re = 0;
  double im = 0;

  constexpr Scalar() = default;
  constexpr Scalar(double real, double imaginary) : re(real), im(imaginary) {}
  template <class Real>
  requires std::is_arithmetic_v<Real>
  constexpr Scalar(Real value) : re(static_cast<double>(value)) {}
  template <class Real>
  constexpr Scalar(std::complex<Real> value) : re(value.real()), im(value.imag()) {}
  Scalar(Half value) : re(static_cast<float>(value)) {}

  friend constexpr bool operator==(Scalar, Scalar) = default;
};

}  // namespace cltile
