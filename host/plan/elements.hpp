// What the host reads from the table of element types in <cltile/types.hpp>.
#pragma once

#include <cltile/types.hpp>

namespace cltile {

using detail::format_of;

constexpr std::string_view numpy_name(Type type) {
  return detail::visit_row(type, [](const auto& row) { return row.numpy_name; });
}

/// Whether the type is only stored, and widened for arithmetic.
constexpr bool is_storage_only(Type type) { return format_of(type).computed_in != real_type(type); }

constexpr Type computed_type(Type type) {
  return is_storage_only(type) ? format_of(type).computed_in : type;
}

/// Rounded to T. A real T takes the real part.
template <Element T>
T as_element(Scalar value) {
  if constexpr (is_complex(type_of<T>)) {
    return T(std::complex(value.re, value.im));
  } else {
    return static_cast<T>(value.re);
  }
}

inline Scalar rounded_to(Type type, Scalar value) {
  return visit_type(type, [&]<class T>(T) { return Scalar(as_element<T>(value)); });
}

}  // namespace cltile
