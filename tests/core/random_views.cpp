#include "tests/core/random_views.hpp"

#include <algorithm>

namespace cltile::test {

View random_view(Random& random, cl_mem buffer, Type type) {
  const auto up_to = [&](std::size_t most) { return random() % (most + 1); };
  const std::array sides{1 + up_to(4), 1 + up_to(4)};
  const std::size_t offset = up_to(30);
  const std::size_t padding = up_to(1) * up_to(3);
  const Layout layout = up_to(1) == 0 ? row_major : col_major;
  View view(buffer, type, layout, sides[0], sides[1], sides[layout == row_major ? 1 : 0] + padding,
            offset);
  if (up_to(3) == 0) {
    const auto inc = static_cast<std::ptrdiff_t>(1 + padding) * (up_to(1) == 0 ? 1 : -1);
    view = cltile_vector{buffer, static_cast<cltile_type>(type), sides[0], offset, inc, 1, 0, 0};
  }
  if (up_to(3) == 0) view = view.transposed();
  if (up_to(2) == 0) view = view.conjugated();
  const std::size_t batch = 1 + up_to(1) * up_to(3);
  return up_to(2) == 0 ? view.batched(batch) : view.batched(batch, up_to(40));
}

std::vector<std::size_t> places_of(const View& view, Layout layout) {
  std::vector<std::size_t> places;
  const std::size_t area = view.rows() * view.cols();
  const bool by_rows = view.layout() == row_major;
  for (std::size_t index = 0; index < view.element_count(); ++index) {
    const std::size_t within = index % area;
    const std::size_t row = layout == row_major ? within / view.cols() : within % view.rows();
    const std::size_t col = layout == row_major ? within % view.cols() : within / view.rows();
    std::size_t line = by_rows ? row : col;
    if (view.is_reversed()) line = (by_rows ? view.rows() : view.cols()) - 1 - line;
    places.push_back(view.offset() + index / area * view.batch_stride() + line * view.ld() +
                     (by_rows ? col : row));
  }
  return places;
}

bool has_repeats(std::vector<std::size_t> places) {
  std::ranges::sort(places);
  return std::ranges::adjacent_find(places) != places.end();
}

}  // namespace cltile::test
