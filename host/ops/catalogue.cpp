#include "host/ops/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cltile/error.hpp>

#include "host/ops/copy/plan.hpp"
#include "host/ops/elimination/plan_invert.hpp"
#include "host/ops/elimination/plan_solve.hpp"
#include "host/ops/gemm/plan_block.hpp"
#include "host/ops/precision/plan.hpp"
#include "host/ops/rank1/plan.hpp"
#include "host/ops/refine/plan.hpp"
#include "host/ops/svd/plan.hpp"

namespace cltile::plan {
namespace {

struct CatalogueEntry {
  std::string_view operation;
  std::vector<KernelSpec> (*list)(const Target&, Type);
};

// An operation has an entry for each planner that it uses.
constexpr CatalogueEntry catalogue[] = {
    {"gemm", all_gemm_kernels},  //
    {"rank1", rank1_kernels},    //
    {"rank1", same_type_copy_kernels},
    {"copy", copy_kernels},  //
    {"invert", invert_kernels},
    {"invert", all_gemm_kernels},
    {"invert", same_type_copy_kernels},
    {"solve", solve_kernels},
    {"solve", invert_kernels},
    {"solve", all_gemm_kernels},
    {"solve", same_type_copy_kernels},
    {"refine", refine_kernels},
    {"refine", all_gemm_kernels},
    {"refine", same_type_copy_kernels},
    {"precision", probe_kernels},
    {"singular-values", singular_values_kernels},
    {"singular-values", same_type_copy_kernels},
};

}  // namespace

std::vector<std::string_view> operation_names() {
  std::vector<std::string_view> names;
  for (const CatalogueEntry& entry : catalogue) {
    if (names.empty() || names.back() != entry.operation) names.push_back(entry.operation);
  }
  return names;
}

std::vector<KernelSpec> kernels_for(const Target& target,
                                    std::span<const std::string_view> operations,
                                    std::span<const Type> types) {
  std::vector<KernelSpec> kernels;
  for (const std::string_view operation : operations) {
    if (std::ranges::count(catalogue, operation, &CatalogueEntry::operation) == 0) {
      throw InvalidArgument(fmt::format("\"{}\" is not an operation. Choose from {}", operation,
                                        fmt::join(operation_names(), ", ")));
    }
    for (const CatalogueEntry& entry : catalogue) {
      if (entry.operation != operation) continue;
      for (const Type type : types) {
        for (const KernelSpec& kernel : entry.list(target, type)) {
          if (std::ranges::count(kernels, kernel) == 0) kernels.push_back(kernel);
        }
      }
    }
  }
  return kernels;
}

}  // namespace cltile::plan
