#include "tools/command/compile/recipe.hpp"

#include <cltile/error.hpp>
#include <nlohmann/json.hpp>

#include "host/plan/family.hpp"

namespace cltile::command {

std::string format_recipe(const Recipe& recipe) {
  return nlohmann::json{
      {"operations", recipe.operations},           {"types", recipe.types},
      {"kernels", name_of(recipe.kernels)},        {"emulate_double", recipe.emulate_double},
      {"flush_denormals", recipe.flush_denormals}, {"tuning", runtime::format_tuning(recipe.tiles)}}
      .dump();
}

Recipe recipe_of(const runtime::Bundle& bundle, const DeviceFacts& facts) try {
  if (bundle.recipe.empty()) return infer_recipe(bundle, facts);
  const auto json = nlohmann::json::parse(bundle.recipe);
  return {json.at("operations").get<std::vector<std::string>>(),
          json.at("types").get<std::vector<std::string>>(),
          family_named(json.at("kernels").get<std::string>()),
          json.at("emulate_double").get<bool>(),
          json.at("flush_denormals").get<bool>(),
          runtime::parse_tuning(json.at("tuning").get<std::string>())};
} catch (const nlohmann::json::exception&) {
  throw InvalidArgument("its record of what it was made for is malformed");
}

Kernels family_named(std::string_view name) {
  for (const plan::Family& family : plan::families()) {
    if (name == family.name) return family.id;
  }
  return Kernels::automatic;
}

}  // namespace cltile::command
