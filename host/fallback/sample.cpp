#include "host/fallback/sample.hpp"

#include <algorithm>
#include <limits>

namespace cltile::fallback {
namespace {

using plan::Count;
using runtime::Operand;

constexpr Extents preferred{.rows = 67, .cols = 45, .depth = 37, .batch = 3};
constexpr std::array sides{&Extents::batch, &Extents::depth, &Extents::cols, &Extents::rows};

// A planner may choose a kernel by alignment, so samples keep remainders modulo this.
constexpr Count sample_alignment = 16;

// The first number from `least` on that is aligned as `model` is.
Count aligned_as(Count model, Count least) {
  return least + ((model - least) % sample_alignment + sample_alignment) % sample_alignment;
}

// Moves one side as near to its preferred size as `is_alike` allows.
void settle(Extents& extents, Count Extents::*side,
            const std::function<bool(const Extents&)>& is_alike) {
  const Count given = extents.*side;
  for (Count size = preferred.*side; size < std::max(given, preferred.*side + 1);
       size += size + 1) {
    for (const Count candidate : {size, aligned_as(given, size)}) {
      extents.*side = candidate;
      if (is_alike(extents)) return;
    }
  }
  extents.*side = given;
}

}  // namespace

double Extents::volume() const {
  const Count across = cols == 0 ? rows : cols;
  return static_cast<double>(batch) *
         (static_cast<double>(rows * across) + static_cast<double>((rows + across) * depth));
}

std::optional<Extents> sample_extents(const Extents& given,
                                      const std::function<bool(const Extents&)>& is_alike) {
  Extents extents = given;
  for (const auto side : sides) extents.*side = given.*side == 0 ? 0 : preferred.*side;
  if (is_alike(extents)) return extents;

  extents = given;
  // One side may be able to shrink only once another has.
  for (double before = std::numeric_limits<double>::infinity(); extents.volume() < before;) {
    before = extents.volume();
    for (const auto side : sides) {
      if (given.*side > 1) settle(extents, side, is_alike);
    }
  }
  if (is_alike(extents)) return extents;
  return std::nullopt;
}

Operand sample_input(const Operand& model, Count rows, Count cols, Count batch) {
  const plan::Shape& like = model.shape;
  if (std::abs(like.col_step) < std::abs(like.row_step)) {
    return sample_input(model.transposed(), cols, rows, batch).transposed();
  }
  const Count given_ld = std::abs(like.col_step);
  const Count ld = given_ld == like.rows ? rows : aligned_as(given_ld, rows + 1);
  plan::Shape shape = plan::Shape::column_major(ld, cols, batch).block(0, 0, rows, cols);
  shape.offset = like.offset % sample_alignment;
  shape.conjugate = like.conjugate;
  if (like.batch > 1 && like.batch_step == 0) shape.batch_step = 0;
  if (like.col_step < 0) {
    shape.offset += (cols - 1) * ld;
    shape.col_step = -ld;
  }
  return {nullptr, model.type, shape};
}

Operand sample_output(const Operand& model, const Extents& extents) {
  Operand output = sample_input(model, extents.rows, extents.cols, extents.batch);
  if (output.shape.runs_along_rows()) {
    output.shape = plan::Shape::column_major(extents.rows, extents.cols, extents.batch);
  }
  return output;
}

bool have_same_kernels(Launches first, Launches second) {
  return std::ranges::equal(first, second, [](auto* one, auto* other) {
    if (one->groups == 0 || other->groups == 0) return one->groups == other->groups;
    return one->kernel == other->kernel;
  });
}

}  // namespace cltile::fallback
