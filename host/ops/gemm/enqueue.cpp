#include <bit>

#include "host/fallback/route.hpp"
#include "host/ops/gemm/enqueue.hpp"
#include "host/ops/gemm/on_clblast.hpp"
#include "host/ops/gemm/plan_pairs.hpp"
#include "host/ops/gemm/product_blocks.hpp"
#include "host/ops/gemm/triangle_blocks.hpp"
#include "host/ops/steps.hpp"

namespace cltile::ops {
namespace {

void part_on_clblast(Call& call, const fallback::PartialProduct& product) {
  multiply_triangle_in_blocks(call, product,
                              [&](const auto& block) { gemm_on_clblast(call, block); });
}

struct ProductStep : fallback::PartialProduct {
  static constexpr auto last_resort = fallback::LastResort::clblast;

  plan::GemmPlan plan(const plan::Target& target) const {
    return plan::plan_gemm(target, problem());
  }
  void launch(Call& call, const plan::GemmPlan& plan) const {
    launch_gemm(call, plan, *this, c.type, call.scratch(0));
  }
  void run_on_clblast(Call& call) const { part_on_clblast(call, *this); }
};

// A large product of emulated doubles: see kernels/emulated/rows.cl.
struct PairProductStep : fallback::PartialProduct {
  static constexpr auto last_resort = fallback::LastResort::clblast;

  plan::PairGemmPlan plan(const plan::Target& target) const {
    return plan::plan_pair_gemm(target, problem());
  }
  void launch(Call& call, const plan::PairGemmPlan& plan) const {
    const auto left = call.scratch_matrix(c.type, plan.a.pairs);
    const auto right = call.scratch_matrix(c.type, plan.b.pairs);
    const auto sums = call.scratch_matrix(c.type, plan.sums);
    const auto a_ranges = call.scratch(plan.a.ranges_bytes);
    const auto b_ranges = call.scratch(plan.b.ranges_bytes);
    call.launch(abi::split_rows, plan.a.split.launch, a, left.operand(), a_ranges,
                plan.a.split.sweep);
    call.launch(abi::split_rows, plan.b.split.launch, b.transposed(), right.operand(), b_ranges,
                plan.b.split.sweep);
    // The kernels read a coefficient as they read an element, so this 1 must be a pair too.
    constexpr auto one = std::bit_cast<double>(std::uint64_t{std::bit_cast<cl_uint>(1.0F)} << 32);
    ProductStep{{{one, left.operand(), right.operand().transposed(), 0, sums.operand()}}}.launch(
        call, plan.product);
    call.launch(abi::join_sums, plan.join.launch, a, b, c, {c.type, alpha}, {c.type, beta},
                computed, sums.operand(), a_ranges, b_ranges, plan.join.sweep);
  }
  void run_on_clblast(Call& call) const { part_on_clblast(call, *this); }
};

// A product with k = 0.
struct ScaleStep : fallback::Product {
  static constexpr auto last_resort = fallback::LastResort::clblast;

  plan::SweepPlan plan(const plan::Target& target) const {
    return plan::plan_sum_parts(target, c.type, c.shape, 0);
  }
  void launch(Call& call, const plan::SweepPlan& plan) const {
    call.launch(abi::sum_parts, plan.launch, c, {c.type, 0}, {c.type, beta}, {}, 0, call.scratch(0),
                plan.sweep);
  }
  void run_on_clblast(Call& call) const { gemm_on_clblast(call, *this); }
};

// For a product that one plan can take.
void run_product(Call& call, const fallback::PartialProduct& product) {
  if (plan::multiplies_in_pairs(call.target(), product.problem())) {
    fallback::run(call, PairProductStep{product});
  } else {
    fallback::run(call, ProductStep{product});
  }
}

void enqueue_product(Call& call, const fallback::Product& product) {
  const plan::GemmProblem problem{product.type(), product.a.shape, product.b.shape,
                                  product.c.shape};
  if (const auto most = plan::gemm_block(call.target(), problem)) {
    // Half is staged in float only where k is cut, so that it is still rounded once.
    const auto needs_no_stage = most->depth >= problem.k()
                                    ? +[](const Operand&) { return true; }
                                    : +[](const Operand& x) { return !is_storage_only(x.type); };
    const auto multiply = [](Call& inner, const fallback::Product& block) {
      enqueue_gemm(inner, block.alpha, block.a, block.b, block.beta, block.c);
    };
    multiply_in_blocks(call, product, *most, {needs_no_stage, needs_no_stage, multiply});
  } else {
    run_product(call, {product});
  }
}

void enqueue_whole(Call& call, const fallback::Product& product) {
  enqueue_gemm(call, product.alpha, product.a, product.b, product.beta, product.c);
}

void enqueue_triangle(Call& call, const fallback::PartialProduct& product) {
  const auto most = plan::gemm_block(call.target(), product.problem());
  if (!most) return run_product(call, product);
  const auto multiply = [&](const fallback::PartialProduct& block) {
    const plan::Count n = block.c.shape.rows, k = block.a.shape.cols;
    if (block.computed.coverage.region == plan::Region::whole || is_storage_only(block.type())) {
      return enqueue_whole(call, block);
    }
    for (plan::Count first = 0; first < k; first += most->depth) {
      const plan::Count depth = std::min(most->depth, k - first);
      enqueue_triangle(
          call, {{block.alpha, block.a.block(0, first, n, depth), block.b.block(first, 0, depth, n),
                  first == 0 ? block.beta : 1, block.c},
                 block.computed});
    }
  };
  multiply_triangle_in_blocks(call, product, multiply, std::min(most->rows, most->cols),
                              most->items);
}

// Whatever the halved A loses to underflow is too small to show in C, since alpha is still tiny.
void multiply_with_tiny_alpha(Call& call, const fallback::Product& product) {
  const auto anywhere = [](const Operand&) { return true; };
  const auto multiply = [](Call& inner, const fallback::Product& block) {
    const auto& [alpha, a, b, beta, c] = block;
    const int times = plan::doublings_to_normal(alpha, c.type);
    const auto halved = inner.scratch_matrix(a.type, a.shape.rows, a.shape.cols, a.shape.batch);
    enqueue_copy(inner, a, halved.operand());
    enqueue_halving(inner, halved.operand(), times);
    enqueue_gemm(inner, plan::doubled(alpha, times), halved.operand(), b, beta, c);
  };
  constexpr plan::Count side = 512;
  const auto [m, n, k, batch] = product.extents();
  const plan::Count items = std::max<plan::Count>(side * side / (m * std::max(n, k)), 1);
  multiply_in_blocks(call, product, {side, side, side, items}, {anywhere, anywhere, multiply});
}

}  // namespace

void launch_gemm(Call& call, const plan::GemmPlan& plan, const fallback::Product& product,
                 Type scalars, const runtime::Lease& unwanted) {
  const auto& [alpha, a, b, beta, c] = product;
  const auto sums = call.scratch(plan.sums_bytes);
  const auto workspace = call.scratch(plan.workspace_bytes);
  const auto [left, right, result] =
      plan.transposes ? std::array{b.transposed(), a.transposed(), c.transposed()}
                      : std::array{a, b, c};
  call.launch(abi::gemm, plan.product, left, right, result, {scalars, alpha}, {scalars, beta},
              plan.cut, sums, workspace, unwanted);
  call.launch(abi::sum_parts, plan.sum_parts.launch, result, {scalars, alpha}, {scalars, beta},
              plan.cut.computed, plan.cut.parts, sums, plan.sum_parts.sweep);
}

void enqueue_gemm(Call& call, Scalar alpha, Operand a, Operand b, Scalar beta, Operand c,
                  GemmBy by) {
  if (c.empty()) return;
  if (c.shape.runs_along_rows()) {  // Cᵀ = Bᵀ·Aᵀ
    a = std::exchange(b, a.transposed()).transposed();
    c = c.transposed();
  }
  if (const int times = plan::doublings_to_normal(beta, c.type); times > 0) {
    enqueue_halving(call, c, times);
    beta = plan::doubled(beta, times);
  }
  if (const int times = plan::doublings_to_normal(alpha, c.type); times > 0 && !a.empty()) {
    if (!is_storage_only(c.type)) return multiply_with_tiny_alpha(call, {alpha, a, b, beta, c});
    alpha = plan::doubled(alpha, times);  // which still leaves nothing of a sum of halves
  }
  if (alpha != 0 && !a.empty()) {
    const fallback::Product product{alpha, a, b, beta, c};
    by == GemmBy::clblast ? gemm_on_clblast(call, product) : enqueue_product(call, product);
  } else if (beta != 1) {
    const Operand none{nullptr, c.type, {}};
    fallback::run(call, ScaleStep{{0, none, none, beta, c}});
  }
}

void enqueue_triangle_gemm(Call& call, Scalar alpha, Operand a, Operand b, Scalar beta, Operand c,
                           Coverage coverage, Mirror mirror) {
  if (c.empty()) return;
  const bool has_product = alpha != 0 && !a.empty();
  if (!has_product || plan::doublings_to_normal(beta, c.type) > 0) {
    if (beta != 1)
      enqueue_add(call, beta, c, 0, c, c, mirror == Mirror::no_mirror ? coverage : Coverage{});
    if (!has_product) return;
    beta = 1;
  }
  if (c.shape.runs_along_rows()) {
    a = std::exchange(b, a.transposed()).transposed();
    c = c.transposed();
    coverage.region = plan::transposed(coverage.region);
  }
  const fallback::PartialProduct product{{alpha, a, b, beta, c}, {coverage, mirror}};
  if (plan::doublings_to_normal(alpha, c.type) > 0) {
    multiply_triangle_in_blocks(call, product,
                                [&](const auto& block) { enqueue_whole(call, block); });
  } else {
    enqueue_triangle(call, product);
  }
}

}  // namespace cltile::ops
