// The integer arithmetic of tiling.
#pragma once

#include <bit>
#include <cstdint>

namespace cltile::plan {

/// Plans count in signed 64 bits, which no product of two dimensions overflows.
using Count = std::int64_t;

constexpr Count divide_up(Count count, Count size) { return (count + size - 1) / size; }
constexpr Count round_up(Count count, Count size) { return divide_up(count, size) * size; }

constexpr Count floor_power_of_two(Count count) {
  return static_cast<Count>(std::bit_floor(static_cast<std::uint64_t>(count)));
}

/// The size of the fewest equal pieces, each a multiple of `unit` and no larger than about
/// `limit`, that cover `count`.
constexpr Count even_piece(Count count, Count limit, Count unit) {
  return round_up(divide_up(count, divide_up(count, limit)), unit);
}

inline constexpr Count kibibyte = 1024;
inline constexpr Count mebibyte = 1024 * kibibyte;

}  // namespace cltile::plan
