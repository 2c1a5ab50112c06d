#include "host/ops/gemm/product_blocks.hpp"

#include <algorithm>

#include "host/ops/steps.hpp"

namespace cltile::ops {
namespace {

using plan::Count;

// A block itself, or else room for it in scratch memory.
class Stage {
 public:
  Stage(Call& call, const Operand& block, bool is_needed)
      : call_(call),
        block_(block),
        is_needed_(is_needed),
        items_(block.shape.batch_step == 0 ? 1 : block.shape.batch),
        room_(call.scratch_matrix(computed_type(block.type), block.shape.rows, block.shape.cols,
                                  is_needed ? items_ : 0)) {}

  void load() const {
    if (is_needed_) enqueue_copy(call_, block_.items(0, items_), room_.operand());
  }
  void store() const {
    if (is_needed_) enqueue_copy(call_, room_.operand(), block_);
  }
  Operand operand() const {
    if (!is_needed_) return block_;
    Operand staged = room_.operand().items(0, block_.shape.batch);
    if (items_ == 1) staged.shape.batch_step = 0;
    return staged;
  }

 private:
  Call& call_;
  Operand block_;
  bool is_needed_;
  Count items_;
  runtime::ScratchMatrix room_;
};

// C is one block, which stays in the computed type until all of k has been added.
void multiply_block(Call& call, const fallback::Product& product, Count most_depth,
                    const BlockMultiplier& multiplier) {
  const auto& [alpha, a, b, beta, c] = product;
  const Count k = a.shape.cols;
  const bool would_read_unreadable_c = beta == 0 && k > most_depth;
  const Stage sums(call, c, !multiplier.can_write(c) || would_read_unreadable_c);
  if (beta != 0) sums.load();
  for (Count first = 0; first < k; first += most_depth) {
    const Count depth = std::min(most_depth, k - first);
    const Operand left_block = a.block(0, first, a.shape.rows, depth);
    const Operand right_block = b.block(first, 0, depth, b.shape.cols);
    const Stage left(call, left_block, !multiplier.can_read(left_block));
    const Stage right(call, right_block, !multiplier.can_read(right_block));
    left.load();
    right.load();
    multiplier.multiply(
        call, {alpha, left.operand(), right.operand(), first == 0 ? beta : 1, sums.operand()});
  }
  sums.store();
}

}  // namespace

void multiply_in_blocks(Call& call, const fallback::Product& product, const plan::GemmBlock& most,
                        const BlockMultiplier& multiplier) {
  const auto& [alpha, a, b, beta, c] = product;
  const auto [m, n, k, batch] = product.extents();
  for (Count item = 0; item < batch; item += most.items) {
    const Count items = std::min(most.items, batch - item);
    for (Count col = 0; col < n; col += most.cols) {
      const Count cols = std::min(most.cols, n - col);
      for (Count row = 0; row < m; row += most.rows) {
        const Count rows = std::min(most.rows, m - row);
        multiply_block(call,
                       {alpha, a.items(item, items).block(row, 0, rows, k),
                        b.items(item, items).block(0, col, k, cols), beta,
                        c.items(item, items).block(row, col, rows, cols)},
                       most.depth, multiplier);
      }
    }
  }
}

}  // namespace cltile::ops
