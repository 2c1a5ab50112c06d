// The files and -D options named here are those of cltile 0.1.0, whatever today's are called.
#include <fmt/core.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <functional>

#include "tools/command/compile/recipe.hpp"

namespace cltile::command {
namespace {

/// A program's name, as in "fill in copy/fill.cl with -cl-std=CL1.2 -DGROUP=1 ...".
struct OldProgram {
  std::string name;

  bool is_in(std::string_view path) const {
    return runtime::file_of_program(name).starts_with(path);
  }
  bool has(std::string_view option) const {
    return (name + ' ').find(fmt::format(" {} ", option)) != std::string::npos;
  }
  bool defines(std::string_view macro, plan::Count value) const {
    return has(fmt::format("-D{}={}", macro, value));
  }
  /// With the prefix "FROM_", whether a copy reads this type.
  bool has_type(Type type, const std::string& prefix = "") const {
    return defines(prefix + "PRECISION", 8 * static_cast<plan::Count>(size_of(real_type(type)))) &&
           defines(prefix + "COMPLEX", is_complex(type));
  }
  bool converts() const {
    return is_in("copy/copy.cl") && std::ranges::none_of(all_types, [&](Type type) {
             return has_type(type) && has_type(type, "FROM_");
           });
  }
  bool has_tile(const plan::Blocking& tile) const {
    if (tile.registers != 0 || tile.engine != 0 || !defines("WIDTH", tile.width) ||
        !defines("VECTORS", tile.vectors) || !defines("COLUMNS", tile.columns)) {
      return false;
    }
    if (is_in("gemm/cpu.cl")) return true;  // its other parameters are arguments
    return defines("DOWN", tile.down) && defines("ACROSS", tile.across) &&
           defines("DEPTH", tile.depth) &&
           (tile.subgroup == 0 ? is_in("gemm/local.cl") : defines("SUBGROUP", tile.subgroup));
  }
};

class OldPrograms {
 public:
  explicit OldPrograms(const runtime::Bundle& bundle) {
    for (const auto& entry : bundle.programs) programs_.push_back({entry.first});
  }

  template <class Test, class... Arguments>
  bool any(const Test& test, const Arguments&... arguments) const {
    return std::ranges::any_of(
        programs_, [&](const OldProgram& one) { return std::invoke(test, one, arguments...); });
  }

 private:
  std::vector<OldProgram> programs_;
};

// An operation counts even if it came only as a part of another, since the bundle served it too.
std::vector<std::string> operations_in(const OldPrograms& programs) {
  constexpr std::pair<std::string_view, std::string_view> folders[] = {
      {"gemm/", "gemm"},          {"rank1/", "rank1"},   {"invert/", "invert"},
      {"solve/", "solve"},        {"refine/", "refine"}, {"probe/", "precision"},
      {"svd/", "singular-values"}};
  std::vector<std::string> operations;
  for (const auto& [folder, operation] : folders) {
    if (programs.any(&OldProgram::is_in, folder)) operations.emplace_back(operation);
  }
  // Copies within one type come with most operations.
  if (operations.empty() || programs.any(&OldProgram::converts)) operations.emplace_back("copy");
  return operations;
}

Kernels family_in(const OldPrograms& programs, Kernels natural) {
  if (programs.any(&OldProgram::is_in, "gemm/subgroup.cl")) return Kernels::subgroup;
  if (programs.any(&OldProgram::is_in, "gemm/local.cl")) return Kernels::local;
  // Only the cpu family has groups of one work-item. The other two differ only in gemm.
  if (programs.any([](const OldProgram& one) { return !one.defines("GROUP", 1); })) {
    return natural == Kernels::cpu ? Kernels::local : natural;
  }
  return programs.any(&OldProgram::is_in, "copy/") || programs.any(&OldProgram::is_in, "gemm/")
             ? Kernels::cpu
             : natural;
}

}  // namespace

Recipe infer_recipe(const runtime::Bundle& bundle, const DeviceFacts& facts) {
  const OldPrograms programs(bundle);
  const Kernels natural = plan::make_target(facts).family;
  const Kernels family = family_in(programs, natural);
  const bool emulates = programs.any(&OldProgram::defines, "EMULATED", 1) ||
                        programs.any(&OldProgram::defines, "FROM_EMULATED", 1);
  Recipe recipe{.operations = operations_in(programs),
                .kernels = family == natural ? Kernels::automatic : family,
                .emulate_double = emulates && facts.fp64.supported,
                .flush_denormals = programs.any(&OldProgram::has, "-cl-denorms-are-zero")};
  const plan::Target target =
      plan::make_target(facts, {.kernels = family, .emulate_double = recipe.emulate_double});
  for (const Type type : all_types) {
    if (!programs.any(&OldProgram::has_type, type, "")) continue;
    recipe.types.emplace_back(name_of(type));
    for (const plan::Blocking& tile : candidate_blockings(target, type)) {
      if (programs.any(
              [&](const OldProgram& one) { return one.has_type(type) && one.has_tile(tile); })) {
        recipe.tiles.push_back({.family = family, .type = type, .blocking = tile});
      }
    }
  }
  if (recipe.types.empty())
    throw InvalidArgument("it has no programs that show what it was made for");
  return recipe;
}

}  // namespace cltile::command
