#include "host/ops/rank1/on_clblast.hpp"

#include "host/ops/gemm/on_clblast.hpp"
#include "host/ops/steps.hpp"

namespace cltile::ops {
namespace {

using plan::Count;

struct Patch {
  Count row, col, rows, cols;
};

// Updates `count` equal patches that lie `pitch` rows and columns apart. They, or the matrices of
// the batch if those are more, go to CLBlast together.
void update_patches(Call& call, const fallback::Update& update, Patch patch, Count count,
                    Count pitch) {
  const Count batch = update.a.shape.batch;
  const auto slice = [&](Operand operand, Count index, Count step) {
    if (count <= batch) {
      operand.shape.offset += index * step;
      return operand;
    }
    operand = operand.items(index, count);
    operand.shape.batch_step = step;
    return operand;
  };
  const Operand x = update.x.block(patch.row, 0, patch.rows, 1);
  const Operand y = update.y.block(patch.col, 0, patch.cols, 1);
  const Operand a = update.a.block(patch.row, patch.col, patch.rows, patch.cols);
  for (Count index = 0; index < std::min(count, batch); ++index) {
    gemm_on_clblast(call, {update.alpha, slice(x, index, pitch * x.shape.row_step),
                           slice(y, index, pitch * y.shape.row_step).transposed(), 1,
                           slice(a, index, pitch * (a.shape.row_step + a.shape.col_step))});
  }
}

// A triangle is its diagonal, and beside it rows of squares with sides of 1, 2, 4 and so on.
void update_triangle_by_squares(Call& call, const fallback::Update& update) {
  const Count n = update.a.shape.rows;
  const auto placed = [&](Count first, Count side, Count length) {
    return update.region == plan::Region::lower ? Patch{first + side, first, length, side}
                                                : Patch{first, first + side, side, length};
  };
  update_patches(call, update, {0, 0, 1, 1}, n, 1);
  for (Count side = 1; side < n; side *= 2) {
    const Count rest = n % (2 * side);
    update_patches(call, update, placed(0, side, side), n / (2 * side), 2 * side);
    if (rest > side) update_patches(call, update, placed(n - rest, side, rest - side), 1, 0);
  }
}

void clear_imaginary_diagonal(Call& call, const Operand& a) {
  const plan::Shape parts{.offset = 2 * a.shape.offset + 1,
                          .row_step = 2 * (a.shape.row_step + a.shape.col_step),
                          .col_step = 1,
                          .batch_step = 2 * a.shape.batch_step,
                          .rows = a.shape.rows,
                          .cols = 1,
                          .batch = a.shape.batch};
  enqueue_fill(call, 0, 0, {a.buffer, real_type(a.type), parts});
}

}  // namespace

void rank1_on_clblast(Call& call, const fallback::Update& update) {
  if (update.region == plan::Region::whole) {
    gemm_on_clblast(call, {update.alpha, update.x, update.y.transposed(), 1, update.a});
    return;
  }
  // First as well as last, because a NaN left there would reach the real part.
  const bool clears = update.real_diagonal && is_complex(update.type());
  if (clears) clear_imaginary_diagonal(call, update.a);
  update_triangle_by_squares(call, update);
  if (clears) clear_imaginary_diagonal(call, update.a);
}

}  // namespace cltile::ops
