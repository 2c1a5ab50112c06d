#include <cltile/operations.hpp>

#include "host/core/checks.hpp"
#include "host/fallback/route.hpp"
#include "host/inspect/verify.hpp"
#include "host/ops/gemm/on_clblast.hpp"
#include "host/ops/gemm/verify.hpp"
#include "host/ops/steps.hpp"

namespace cltile {
namespace ops {
namespace {

struct UpdateStep : fallback::Update {
  static constexpr auto last_resort = fallback::LastResort::clblast;

  auto plan(const plan::Target& target) const { return plan::plan_rank1(target, a.type, a.shape); }
  void launch(Call& call, const plan::SweepPlan& plan) const {
    call.launch(abi::rank1, plan.launch, x, y, a, {a.type, alpha},
                {.region = region, .real_diagonal = real_diagonal}, plan.sweep);
  }
  void run_on_clblast(Call& call) const { rank1_on_clblast(call, *this); }
};

plan::Region mirrored(plan::Region region) {
  if (region == plan::Region::whole) return region;
  return region == plan::Region::upper ? plan::Region::lower : plan::Region::upper;
}

// A single row serves as well as a column.
Checked check_vector(const Checks& checks, std::string_view name, const View& view,
                     const Checked& a, std::int32_t size) {
  Checked vector =
      checks.input(name, view.cols() != 1 && view.rows() == 1 ? view.transposed() : view);
  if (vector.shape.cols != 1) {
    checks.refuse("{} is {}, but must be a vector", name, dimensions(vector));
  }
  if (vector.shape.rows != size) {
    checks.refuse("a is {}, so {} needs {} elements, but it has {}", dimensions(a), name, size,
                  vector.shape.rows);
  }
  checks.feeds(vector, a);
  return vector;
}

Event update_triangle(const Context& context, Scalar alpha, const View& x, const View& a,
                      Triangle triangle, bool hermitian, const WaitList& after) {
  const Checks checks(context, hermitian ? "hermitian_rank1_update" : "symmetric_rank1_update");
  const Checked matrix = checks.operand("a", a, Access::read_write);
  checks.square(matrix);
  const Operand vector = check_vector(checks, "x", x, matrix, matrix.shape.rows);
  alpha = checks.scalar("alpha", alpha, matrix.type);
  if (triangle != Triangle::upper && triangle != Triangle::lower) {
    checks.refuse("{} is not a triangle", static_cast<int>(triangle));
  }

  const auto region = triangle == Triangle::upper ? plan::Region::upper : plan::Region::lower;
  checks.mention("{} triangle", triangle == Triangle::upper ? "upper" : "lower");
  const auto claim =
      ProductClaim::rank1(alpha, x, hermitian ? x.conjugated() : x, a, {region, hermitian});
  return run_verified(checks, after, claim, [&](Call& call) {
    enqueue_rank1(call, alpha, vector, hermitian ? vector.conjugated() : vector, matrix,
                  claim.part);
  });
}

}  // namespace

void enqueue_rank1(Call& call, Scalar alpha, Operand x, Operand y, Operand a, Rank1Part part) {
  if (a.empty() || alpha == 0) return;
  if (a.shape.runs_along_rows()) {  // Aᵀ += alpha·y·xᵀ
    std::swap(x, y);
    a = a.transposed();
    part.region = mirrored(part.region);
  }
  const bool gathers = plan::gathers_x_first(x.shape, a.shape);
  const auto gathered = call.scratch_matrix(x.type, x.shape.rows, 1, gathers ? x.shape.batch : 0);
  if (gathers) enqueue_copy(call, std::exchange(x, gathered.operand()), gathered.operand());
  fallback::run(call, UpdateStep{{alpha, x, y, a, part.region, part.real_diagonal != 0}});
}

}  // namespace ops

Event rank1_update(const Context& context, Scalar alpha, const View& x, const View& y,
                   const View& a, const WaitList& after) {
  const ops::Checks checks(context, "rank1_update");
  const ops::Checked matrix = checks.operand("a", a, ops::Access::read_write);
  const ops::Checked down = ops::check_vector(checks, "x", x, matrix, matrix.shape.rows);
  const ops::Checked across = ops::check_vector(checks, "y", y, matrix, matrix.shape.cols);
  alpha = checks.scalar("alpha", alpha, matrix.type);

  const auto claim = ops::ProductClaim::rank1(alpha, x, y, a);
  return ops::run_verified(checks, after, claim, [&](ops::Call& call) {
    ops::enqueue_rank1(call, alpha, down, across, matrix);
  });
}

Event symmetric_rank1_update(const Context& context, Scalar alpha, const View& x, const View& a,
                             Triangle triangle, const WaitList& after) {
  return ops::update_triangle(context, alpha, x, a, triangle, false, after);
}

Event hermitian_rank1_update(const Context& context, double alpha, const View& x, const View& a,
                             Triangle triangle, const WaitList& after) {
  return ops::update_triangle(context, alpha, x, a, triangle, true, after);
}

}  // namespace cltile
