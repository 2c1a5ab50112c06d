// What a bundle is made for, which it records so that `compile --from` can make it again.
#pragma once

#include <string>
#include <vector>

#include "host/runtime/bundle.hpp"
#include "host/runtime/tuning_file.hpp"

namespace cltile::command {

/// The target and the added build options are in the bundle's own fields.
struct Recipe {
  std::vector<std::string> operations{};  ///< empty for all
  std::vector<std::string> types{};       ///< likewise
  Kernels kernels = Kernels::automatic;
  bool emulate_double = false;
  bool flush_denormals = false;
  std::vector<runtime::TuningEntry> tiles{};  ///< held beside the defaults; for any device
};

/// Automatic for a name that is no family's.
Kernels family_named(std::string_view name);

std::string format_recipe(const Recipe& recipe);

/// `facts` are those of the bundle's target. Throws InvalidArgument with the cause.
Recipe recipe_of(const runtime::Bundle& bundle, const DeviceFacts& facts);

/// For a bundle of format 1, which records none: works it out from the names of the programs.
Recipe infer_recipe(const runtime::Bundle& bundle, const DeviceFacts& facts);

}  // namespace cltile::command
