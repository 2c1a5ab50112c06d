#include <fmt/core.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <cltile/warm_up.hpp>

#include "host/ops/choices.hpp"
#include "host/ops/elimination/inversion.hpp"

namespace cltile {
namespace ops {
namespace {

// A kernel that does not build is left to the fallback, unless the options rule that out.
std::vector<plan::Count> build_ahead(runtime::Session& session,
                                     std::span<const plan::KernelSpec> kernels) {
  const bool falls_back =
      session.options.kernels == Kernels::automatic && !session.options.no_compile;
  session.programs.prefetch(kernels);
  std::vector<plan::Count> limits;
  for (const plan::KernelSpec& kernel : kernels) {
    try {
      limits.push_back(session.programs.kernel(kernel).max_group_size);
    } catch (const BuildError& error) {
      if (!falls_back) throw;
      session.verdicts[kernel] = error.what();
      limits.push_back(kernel.group_size());
    }
  }
  return limits;
}

// Calls of the usual shapes, on matrices without memory. Their known-answer checks are the first
// launches, at which some drivers do half of their compiling.
void rehearse(Call& call, std::string_view operation, Type type) {
  const auto matrix = [&](plan::Count rows, plan::Count cols, plan::Count batch = 1) {
    return Operand{nullptr, type, plan::Shape::column_major(rows, cols, batch)};
  };
  if (operation == "gemm") {
    constexpr plan::Count shapes[][3] = {{256, 256, 256}, {3, 3, 3}, {256, 1, 256}, {8, 8, 65536}};
    for (const auto& [m, n, k] : shapes) {
      for (const Operand& a : {matrix(m, k), matrix(k, m).transposed()}) {
        for (const Operand& b : {matrix(k, n), matrix(n, k).transposed()}) {
          enqueue_gemm(call, 1, a, b, 0, matrix(m, n));
        }
      }
    }
  } else if (operation == "rank1") {
    for (const plan::Count rows : {3, 256}) {
      enqueue_rank1(call, 1, matrix(rows, 1), matrix(256, 1), matrix(rows, 256));
    }
  } else if (operation == "copy") {
    enqueue_copy(call, matrix(64, 64).transposed(), matrix(64, 64));
    enqueue_fill(call, 1, 0, matrix(64, 64));
  } else if (operation == "invert" && type != Type::float16) {
    const runtime::Lease nowhere = call.scratch(0);
    for (const Operand& a : {matrix(4, 4, 256), matrix(32, 32), matrix(384, 384)}) {
      enqueue_inversion(call, a, a, {nowhere, nullptr, {}});
    }
  }
}

void warm_up(runtime::Session& session, std::span<const std::string_view> operations,
             std::span<const Type> types) {
  const Call outer(session, {}, nullptr);
  plan::build_every_choice({&session.target, 1}, operations, types,
                           [&](auto kernels) { return build_ahead(session, kernels); });
  runtime::Scratch scratch(session.context, session.facts.max_allocation, 0);
  Call rehearsal(outer, nullptr, scratch);
  scratch.reserve_for([&] {
    for (const std::string_view operation : operations) {
      for (const Type type : types) rehearse(rehearsal, operation, type);
    }
  });
  session.programs.store_all();
}

}  // namespace
}  // namespace ops

void warm_up(const Context& context, const std::vector<std::string_view>& operations,
             const std::vector<Type>& types) {
  for (const Type type : types) {
    if (std::ranges::count(all_types, type) == 0) {
      throw InvalidArgument(fmt::format("warm_up: {} is not a type", static_cast<int>(type)));
    }
  }
  runtime::translating_errors([&] {
    ops::warm_up(context.session(), operations.empty() ? plan::operation_names() : operations,
                 types.empty() ? std::span<const Type>(all_types) : types);
  });
}

}  // namespace cltile
