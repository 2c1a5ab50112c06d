#include <fmt/core.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <cltile/warm_up.hpp>

#include "host/fallback/route.hpp"
#include "host/ops/catalogue.hpp"
#include "host/runtime/call.hpp"

namespace cltile {
namespace ops {
namespace {

// A kernel that does not build is left to the fallback, unless the options rule that out.
std::vector<plan::Count> build_ahead(runtime::Session& session,
                                     std::span<const plan::KernelSpec> kernels) {
  session.programs().prefetch(kernels);
  std::vector<plan::Count> limits;
  for (const plan::KernelSpec& kernel : kernels) {
    try {
      limits.push_back(session.usable_kernel(kernel).max_group_size);
    } catch (const BuildError&) {
      if (!fallback::may_change_family(session.options())) throw;
      limits.push_back(kernel.group_size());
    }
  }
  return limits;
}

void warm_up(runtime::Session& session, std::span<const std::string_view> names,
             std::span<const Type> types) {
  const runtime::Call outer(session, {}, nullptr);
  build_every_choice({&session.target(), 1}, names, types,
                     [&](auto kernels) { return build_ahead(session, kernels); });
  runtime::Scratch scratch(session.context(), session.facts().max_allocation, 0);
  // Self-tests are the first launches, at which some drivers do half of their compiling.
  runtime::Call measuring(outer, nullptr, scratch);
  scratch.reserve_for([&] {
    for (const std::string_view name : names) {
      const Operation& operation = operation_named(name);
      for (const Type type : types) {
        if (operation.warm_up != nullptr && operation.takes(type))
          operation.warm_up(measuring, type);
      }
    }
  });
  session.programs().store_all();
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
    ops::warm_up(context.session(), operations.empty() ? ops::operation_names() : operations,
                 types.empty() ? std::span<const Type>(all_types) : types);
  });
}

}  // namespace cltile
