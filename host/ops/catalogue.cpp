#include "host/ops/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cltile/error.hpp>

#include "host/ops/copy/plan.hpp"
#include "host/ops/elimination/inversion.hpp"
#include "host/ops/elimination/plan_invert.hpp"
#include "host/ops/elimination/plan_solve.hpp"
#include "host/ops/gemm/plan_block.hpp"
#include "host/ops/precision/plan.hpp"
#include "host/ops/rank1/plan.hpp"
#include "host/ops/refine/plan.hpp"
#include "host/ops/steps.hpp"
#include "host/ops/svd/plan.hpp"

namespace cltile::ops {
namespace {

constexpr KernelList products = plan::all_gemm_kernels;
constexpr KernelList copies = plan::same_type_copy_kernels;
constexpr bool with_half = true;
constexpr bool not_on_clblast = false;

constexpr Operation operation_table[] = {
    {"gemm", {products}, {{{"gemm", exercise_gemm}}}, warm_up_gemm, with_half},
    {"rank1",
     {plan::rank1_kernels, copies, plan::scaling_kernels},
     {{{"rank1", exercise_rank1}, {"rank1-triangle", exercise_triangle}}},
     warm_up_rank1,
     with_half},
    {"copy",
     {plan::copy_kernels},
     {{{"copy-fill", exercise_copy, not_on_clblast}}},
     warm_up_copy,
     with_half},
    {"invert",
     {plan::invert_kernels, products, copies},
     {{{"invert", exercise_invert}}},
     warm_up_invert},
    {"solve",
     {plan::solve_kernels, plan::invert_kernels, products, copies},
     {{{"solve", exercise_solve}}}},
    {"refine", {plan::refine_kernels, products, copies}},
    {"precision", {plan::probe_kernels}, {}, nullptr, with_half},
    {"singular-values",
     {plan::singular_values_kernels, copies},
     {{{"singular-values", exercise_singular_values, not_on_clblast}}}},
};

}  // namespace

std::span<const Operation> operations() { return operation_table; }

const Operation& operation_named(std::string_view name) {
  const auto* found = std::ranges::find(operation_table, name, &Operation::name);
  if (found != std::end(operation_table)) return *found;
  throw InvalidArgument(fmt::format("\"{}\" is not an operation. Choose from {}", name,
                                    fmt::join(plan::operation_names(), ", ")));
}

}  // namespace cltile::ops

namespace cltile::plan {

std::vector<std::string_view> operation_names() {
  std::vector<std::string_view> names;
  for (const ops::Operation& operation : ops::operations()) names.push_back(operation.name);
  return names;
}

std::vector<KernelSpec> kernels_for(const Target& target,
                                    std::span<const std::string_view> operations,
                                    std::span<const Type> types) {
  std::vector<KernelSpec> kernels;
  for (const std::string_view name : operations) {
    for (const ops::KernelList list : ops::operation_named(name).kernels) {
      if (list == nullptr) break;
      for (const Type type : types) {
        for (const KernelSpec& kernel : list(target, type)) {
          if (std::ranges::count(kernels, kernel) == 0) kernels.push_back(kernel);
        }
      }
    }
  }
  return kernels;
}

}  // namespace cltile::plan
