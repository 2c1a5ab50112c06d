// What the host reads from the table of element types in <cltile/types.hpp>.
#pragma once

#include <cltile/types.hpp>

namespace cltile {

using detail::format_of;

/// Whether the type is only stored, and widened for arithmetic.
constexpr bool is_storage_only(Type type) { return format_of(type).computed_in != real_type(type); }

constexpr Type computed_type(Type type) {
  return is_storage_only(type) ? format_of(type).computed_in : type;
}

}  // namespace cltile
