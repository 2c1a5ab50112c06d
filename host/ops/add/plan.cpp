#include "host/ops/add/plan.hpp"

#include <algorithm>

namespace cltile::plan {
namespace {

KernelSpec add_kernel(const Target& target, Type type) {
  return {"add/add.cl",
          "add_matrices",
          target,
          type,
          sweep_width(target, type),
          sweep_group_size(target)};
}

bool is_gathered(const Shape& shape) { return shape.runs_along_rows() && shape.col_step != 0; }

struct Axis {
  std::int32_t Shape::*size;
  Count Shape::*step;
};

// Makes `outer` a part of `inner`, if in every matrix it steps just past the end of that.
void merge_axes(AddShapes& shapes, Axis inner, Axis outer) {
  const std::array all{&shapes.a, &shapes.b, &shapes.c};
  const Count length = shapes.c.*inner.size;
  const Count merged = length * shapes.c.*outer.size;
  const auto goes_on = [&](const Shape* shape) {
    return length == 1 || shape->*outer.step == length * shape->*inner.step;
  };
  if (merged == length || merged > max_extent || !std::ranges::all_of(all, goes_on)) return;
  for (Shape* shape : all) {
    if (length == 1) shape->*inner.step = shape->*outer.step;
    shape->*inner.size = static_cast<std::int32_t>(merged);
    shape->*outer.size = 1;
  }
}

}  // namespace

AddShapes with_long_columns(AddShapes shapes) {
  constexpr Axis rows{&Shape::rows, &Shape::row_step}, cols{&Shape::cols, &Shape::col_step};
  merge_axes(shapes, rows, cols);
  merge_axes(shapes, cols, {&Shape::batch, &Shape::batch_step});
  merge_axes(shapes, rows, cols);
  return shapes;
}

bool outgrows_cache(Type type, const AddShapes& shapes) {
  const auto& [a, b, c] = shapes;
  const auto size = static_cast<Count>(size_of(type));
  return c.row_step == 1 && c.rows * size >= 4 * kibibyte &&
         c.element_count() * size >= 16 * mebibyte && !is_gathered(a) && !is_gathered(b);
}

SweepPlan plan_add(const Target& target, Type type, const AddShapes& shapes) {
  // Each row of a gathered input holds a cache line.
  const Count max_rows = is_gathered(shapes.a) || is_gathered(shapes.b) ? 16 : 64 * kibibyte;
  return plan_sweep(target, add_kernel(target, type), shapes.c,
                    {.width = sweep_width(target, type), .max_rows = max_rows});
}

std::vector<KernelSpec> add_kernels(const Target& target, Type type) {
  return {add_kernel(target, type)};
}

}  // namespace cltile::plan
