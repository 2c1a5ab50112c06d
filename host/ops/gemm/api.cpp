#include "host/ops/gemm/plan.hpp"

#include <bit>
#include <cltile/operations.hpp>

#include "host/core/checks.hpp"
#include "host/fallback/route.hpp"
#include "host/inspect/verify.hpp"
#include "host/ops/gemm/on_clblast.hpp"
#include "host/ops/gemm/plan_pairs.hpp"
#include "host/ops/gemm/product_blocks.hpp"
#include "host/ops/gemm/verify.hpp"
#include "host/ops/steps.hpp"

namespace cltile {
namespace ops {
namespace {

void check_product_shapes(const Checks& checks, const Checked& a, const Checked& b,
                          const Checked& c) {
  if (a.shape.cols != b.shape.rows) {
    const char* hint = a.shape.cols == b.shape.cols   ? " Did you mean b.transposed()?"
                       : a.shape.rows == b.shape.rows ? " Did you mean a.transposed()?"
                                                      : "";
    checks.refuse("a is {}, so b needs {} rows, but it is {}.{}", dimensions(a), a.shape.cols,
                  dimensions(b), hint);
  }
  if (c.shape.rows != a.shape.rows || c.shape.cols != b.shape.cols) {
    const bool flipped = c.shape.cols == a.shape.rows && c.shape.rows == b.shape.cols;
    checks.refuse("a is {} and b is {}, so c must be {}×{}, but it is {}.{}", dimensions(a),
                  dimensions(b), a.shape.rows, b.shape.cols, dimensions(c),
                  flipped ? " Did you mean c.transposed()?" : "");
  }
}

struct ProductStep : fallback::Product {
  static constexpr auto last_resort = fallback::LastResort::clblast;

  plan::GemmPlan plan(const plan::Target& target) const {
    return plan::plan_gemm(target, {c.type, a.shape, b.shape, c.shape});
  }
  void launch(Call& call, const plan::GemmPlan& plan) const {
    const auto sums = call.scratch(plan.sums_bytes);
    const auto workspace = call.scratch(plan.workspace_bytes);
    const auto [left, right, result] =
        plan.transposes ? std::array{b.transposed(), a.transposed(), c.transposed()}
                        : std::array{a, b, c};
    call.launch(abi::gemm, plan.product, left, right, result, {c.type, alpha}, {c.type, beta},
                plan.cut, sums, workspace);
    call.launch(abi::sum_parts, plan.sum_parts.launch, result, {c.type, alpha}, {c.type, beta},
                plan.cut.parts, sums, plan.sum_parts.sweep);
  }
  void run_on_clblast(Call& call) const { gemm_on_clblast(call, *this); }
};

// A large product of emulated doubles: see kernels/emulated/rows.cl.
struct PairProductStep : fallback::Product {
  static constexpr auto last_resort = fallback::LastResort::clblast;

  plan::PairGemmPlan plan(const plan::Target& target) const {
    return plan::plan_pair_gemm(target, {c.type, a.shape, b.shape, c.shape});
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
    ProductStep{{one, left.operand(), right.operand().transposed(), 0, sums.operand()}}.launch(
        call, plan.product);
    call.launch(abi::join_sums, plan.join.launch, a, b, c, {c.type, alpha}, {c.type, beta},
                sums.operand(), a_ranges, b_ranges, plan.join.sweep);
  }
  void run_on_clblast(Call& call) const { gemm_on_clblast(call, *this); }
};

// A product with k = 0.
struct ScaleStep : fallback::Product {
  static constexpr auto last_resort = fallback::LastResort::clblast;

  plan::SweepPlan plan(const plan::Target& target) const {
    return plan::plan_sum_parts(target, c.type, c.shape, 0);
  }
  void launch(Call& call, const plan::SweepPlan& plan) const {
    call.launch(abi::sum_parts, plan.launch, c, {c.type, 0}, {c.type, beta}, 0, call.scratch(0),
                plan.sweep);
  }
  void run_on_clblast(Call& call) const { gemm_on_clblast(call, *this); }
};

void enqueue_product(Call& call, const fallback::Product& product) {
  const plan::GemmProblem problem{product.type(), product.a.shape, product.b.shape,
                                  product.c.shape};
  if (const auto most = plan::gemm_block(call.target(), problem)) {
    // Half is staged in float only where k is cut, so that it is still rounded once.
    const auto needs_no_stage = most->depth >= problem.k()
                                    ? +[](const Operand&) { return true; }
                                    : +[](const Operand& x) { return x.type != Type::float16; };
    const auto multiply = [](Call& inner, const fallback::Product& block) {
      enqueue_gemm(inner, block.alpha, block.a, block.b, block.beta, block.c);
    };
    multiply_in_blocks(call, product, *most, {needs_no_stage, needs_no_stage, multiply});
  } else if (plan::multiplies_in_pairs(call.target(), problem)) {
    fallback::run(call, PairProductStep{product});
  } else {
    fallback::run(call, ProductStep{product});
  }
}

}  // namespace

void enqueue_gemm(Call& call, Scalar alpha, Operand a, Operand b, Scalar beta, Operand c,
                  GemmBy by) {
  if (c.empty()) return;
  if (c.shape.runs_along_rows()) {  // Cᵀ = Bᵀ·Aᵀ
    a = std::exchange(b, a.transposed()).transposed();
    c = c.transposed();
  }
  if (alpha != 0 && !a.empty()) {
    const fallback::Product product{alpha, a, b, beta, c};
    by == GemmBy::clblast ? gemm_on_clblast(call, product) : enqueue_product(call, product);
  } else if (beta != 1) {
    const Operand none{nullptr, c.type, {}};
    fallback::run(call, ScaleStep{{0, none, none, beta, c}});
  }
}

}  // namespace ops

Event gemm(const Context& context, Scalar alpha, const View& a, const View& b, Scalar beta,
           const View& c, const WaitList& after) {
  const ops::Checks checks(context, "gemm");
  ops::Checked left = checks.input("a", a);
  ops::Checked right = checks.input("b", b);
  const ops::Checked result =
      checks.operand("c", c, beta == 0 ? ops::Access::write : ops::Access::read_write);
  ops::check_product_shapes(checks, left, right, result);
  checks.feeds(left, result);
  checks.feeds(right, result);
  alpha = checks.scalar("alpha", alpha, result.type);
  beta = checks.scalar("beta", beta, result.type);

  const ops::ProductClaim claim{alpha, a, b, beta, c};
  return ops::run_verified(checks, after, claim, [&](ops::Call& call) {
    ops::enqueue_gemm(call, alpha, left, right, beta, result);
  });
}

}  // namespace cltile
