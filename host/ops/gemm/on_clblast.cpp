// Everything goes through CLBlast's gemm, in blocks that bound the scratch memory. A block that
// CLBlast cannot take where it lies is staged by our copy kernel.
#include "host/ops/gemm/on_clblast.hpp"

#include <algorithm>
#include <cmath>

#include "host/ops/gemm/clblast_kernels.hpp"
#include "host/ops/gemm/plan.hpp"
#include "host/ops/gemm/product_blocks.hpp"
#include "host/ops/steps.hpp"

namespace cltile::ops {
namespace {

using plan::Count;

// Three staged blocks and CLBlast's three padded copies fit the scratch memory of a product.
Count block_side(Type type) {
  constexpr Count padding = 128;
  const auto area = plan::gemm_scratch_limit / 6 / size_of(computed_type(type));
  return static_cast<Count>(std::sqrt(area)) / padding * padding;
}

void multiply_by_clblast(Call& call, const fallback::Product& product) {
  const auto [m, n, k, batch] = product.extents();
  const Count side = block_side(product.type());
  constexpr Count largest_grid = 65535;  // in the third dimension, on some GPUs
  constexpr Count batched_work = 32 * 32 * 32;
  const bool is_batched = m * n <= batched_work / k;
  const Count items =
      is_batched ? std::min(largest_grid, side * side / std::max({m * n, m * k, k * n})) : 1;
  BlockMultiplier multiplier{fallback::clblast_can_read, fallback::clblast_can_write,
                             fallback::clblast_gemm};
  // CLBlast takes no build options, so only our copy kernel can reach into a large buffer.
  if (call.target().large_buffers)
    multiplier.can_read = multiplier.can_write = [](const Operand&) { return false; };
  multiply_in_blocks(call, product, {side, side, side, items}, multiplier);
}

// CLBlast refuses k = 0, so C is scaled by adding a product of zeros.
void scale_by_product(Call& call, Scalar beta, const Operand& c) {
  const Count side = block_side(c.type);
  const auto zeros = call.scratch_matrix(computed_type(c.type), side, 1);
  enqueue_fill(call, 0, 0, zeros.operand());
  Operand shared = zeros.operand().items(0, c.shape.batch);
  shared.shape.batch_step = 0;
  for (Count col = 0; col < c.shape.cols; col += side) {
    for (Count row = 0; row < c.shape.rows; row += side) {
      const Count rows = std::min(side, c.shape.rows - row);
      const Count cols = std::min(side, c.shape.cols - col);
      multiply_by_clblast(
          call, {1, shared.block(0, 0, rows, 1), shared.block(0, 0, cols, 1).transposed(), beta,
                 c.block(row, col, rows, cols)});
    }
  }
}

}  // namespace

void gemm_on_clblast(Call& call, const fallback::Product& product) {
  if (!product.a.empty()) {
    multiply_by_clblast(call, product);
  } else if (product.beta == 0) {
    enqueue_fill(call, 0, 0, product.c);
  } else {
    scale_by_product(call, product.beta, product.c);
  }
}

}  // namespace cltile::ops
