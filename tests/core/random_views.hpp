// Views with arbitrary strides, and where their elements lie by the interface's own definition.
#pragma once

#include <cltile/view.hpp>
#include <vector>

#include "tests/support/host_matrix.hpp"

namespace cltile::test {

/// A small matrix or vector that fits `random_view_reach` elements. Its batch may interleave,
/// overlap or have stride 0.
View random_view(Random& random, cl_mem buffer, Type type);
inline constexpr std::size_t random_view_reach = 200;

/// The place of each element in the buffer: matrix after matrix, each in the order of `layout`.
std::vector<std::size_t> places_of(const View& view, Layout layout = row_major);

bool has_repeats(std::vector<std::size_t> places);

}  // namespace cltile::test
