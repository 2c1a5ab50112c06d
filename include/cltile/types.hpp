// Element types, layouts and scalars.
#pragma once

#include <cltile/c/base.h>

#include <array>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace cltile {

enum class Type {
  float32 = CLTILE_FLOAT,
  float64 = CLTILE_DOUBLE,
  complex64 = CLTILE_COMPLEX_FLOAT,
  complex128 = CLTILE_COMPLEX_DOUBLE,
  float16 = CLTILE_HALF,
};

inline constexpr std::array all_types{Type::float32, Type::float64, Type::complex64,
                                      Type::complex128, Type::float16};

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

template <class T>
concept Element = std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, Half> ||
    std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

template <Element T>
inline constexpr Type type_of = std::same_as<T, float>                  ? Type::float32
                                : std::same_as<T, double>               ? Type::float64
                                : std::same_as<T, std::complex<float>>  ? Type::complex64
                                : std::same_as<T, std::complex<double>> ? Type::complex128
                                                                        : Type::float16;

/// Calls `function` with a zero of the C++ type that `type` names.
template <class Function>
constexpr decltype(auto) visit_type(Type type, Function&& function) {
  switch (type) {
    case Type::float32: return function(float{});
    case Type::float64: return function(double{});
    case Type::complex64: return function(std::complex<float>{});
    case Type::complex128: return function(std::complex<double>{});
    case Type::float16: break;
  }
  return function(Half{});
}

constexpr std::size_t size_of(Type type) {
  return visit_type(type, [](auto element) { return sizeof element; });
}

constexpr bool is_complex(Type type) { return type == Type::complex64 || type == Type::complex128; }

/// The type of an element's real part.
constexpr Type real_type(Type type) {
  if (type == Type::complex64) return Type::float32;
  return type == Type::complex128 ? Type::float64 : type;
}

constexpr std::string_view name_of(Type type) {
  switch (type) {
    case Type::float32: return "float";
    case Type::float64: return "double";
    case Type::complex64: return "complex-float";
    case Type::complex128: return "complex-double";
    case Type::float16: break;
  }
  return "half";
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
