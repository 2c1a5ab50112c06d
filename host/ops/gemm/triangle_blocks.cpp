#include "host/ops/gemm/triangle_blocks.hpp"

#include <algorithm>
#include <cmath>

#include "host/ops/steps.hpp"

namespace cltile::ops {
namespace {

using plan::Count;
using plan::Mirror;
using plan::Region;

// A block on the diagonal is updated in scratch memory, and only its triangle comes back.
void update_diagonal_block(Call& call, const fallback::PartialProduct& block,
                           const MultiplyBlock& multiply) {
  const Operand& c = block.c;
  const Coverage coverage = block.computed.coverage;
  const auto room = call.scratch_matrix(c.type, c.shape.rows, c.shape.cols, c.shape.batch);
  const Operand& staged = room.operand();
  if (block.beta != 0) {
    enqueue_fill(call, 0, 0, staged);
    enqueue_add(call, 1, c, 0, c, staged, coverage);
  }
  multiply({{block.alpha, block.a, block.b, block.beta, staged}, block.computed});
  enqueue_add(call, 1, staged, 0, c, c, coverage);
}

// Adds one product to a block and to its image, which on the diagonal is the block itself.
void update_mirrored_block(Call& call, const fallback::PartialProduct& block, const Operand& image,
                           const MultiplyBlock& multiply) {
  const Operand& c = block.c;
  const bool conjugates = block.computed.mirror == Mirror::mirror_adjoint;
  const Region region = block.computed.coverage.region;
  const auto room = call.scratch_matrix(c.type, c.shape.rows, c.shape.cols, c.shape.batch);
  const Operand& sums = room.operand();
  const Operand turned = conjugates ? sums.transposed().conjugated() : sums.transposed();
  multiply({{block.alpha, block.a, block.b, 0, sums}, {{region, 0}, Mirror::no_mirror}});
  if (region == Region::whole) {
    enqueue_add(call, 1, turned, block.beta, image, image);
  } else {
    enqueue_add(call, 1, turned, 0, sums, sums, {plan::transposed(region), conjugates});
  }
  enqueue_add(call, 1, sums, block.beta, c, c);
}

// Here alpha is applied before the mirror, and the product is stored before C is added to it.
bool can_mirror(const fallback::PartialProduct& product) {
  return (product.computed.mirror != Mirror::mirror_adjoint || product.alpha.im == 0) &&
         (!is_storage_only(product.type()) || product.beta == 0);
}

}  // namespace

void multiply_triangle_in_blocks(Call& call, const fallback::PartialProduct& product,
                                 const MultiplyBlock& multiply, Count side, Count items) {
  const auto& [alpha, a, b, beta, c] = static_cast<const fallback::Product&>(product);
  const Region region = product.computed.coverage.region;
  const Mirror mirror = product.computed.mirror;
  if (region == Region::whole || (mirror != Mirror::no_mirror && !can_mirror(product))) {
    return multiply({{alpha, a, b, beta, c}});
  }
  const Count n = c.shape.rows, k = a.shape.cols, batch = c.shape.batch;
  const Count room = plan::gemm_scratch_limit / 8 / static_cast<Count>(size_of(c.type));
  // A multiplier may compute all of a block on the diagonal, so a large C has several.
  side = std::min({side, n, static_cast<Count>(std::sqrt(room)), std::max<Count>(n / 4, 256)});
  side = plan::even_piece(n, side, 1);
  items = std::min(items, room / (side * side));
  for (Count item = 0; item < batch; item += items) {
    const Count count = std::min(items, batch - item);
    for (Count col = 0; col < n; col += side) {
      for (Count row = 0; row < n; row += side) {
        if (!plan::contains(region, row, col)) continue;
        const Count rows = std::min(side, n - row), cols = std::min(side, n - col);
        const Operand all = c.items(item, count);
        fallback::PartialProduct block{
            {alpha, a.items(item, count).block(row, 0, rows, k),
             b.items(item, count).block(0, col, k, cols), beta, all.block(row, col, rows, cols)},
            product.computed};
        if (row != col) block.computed.coverage = {};
        if (mirror != Mirror::no_mirror) {
          update_mirrored_block(call, block, all.block(col, row, cols, rows), multiply);
        } else if (row == col) {
          update_diagonal_block(call, block, multiply);
        } else {
          multiply(block);
        }
      }
    }
  }
}

}  // namespace cltile::ops
