#include "host/runtime/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cltile/error.hpp>

#include "host/plan/family.hpp"
#include "host/runtime/text.hpp"

namespace cltile::runtime {
namespace {

void default_to(bool& option, const char* variable) {
  const std::string value = environment(variable);
  if (!value.empty() && value != "0" && value != "1") {
    throw InvalidArgument(fmt::format("{} is \"{}\", but must be 0 or 1", variable, value));
  }
  option = option || value == "1";
}

void default_to(std::string& option, const char* variable) {
  if (option.empty()) option = environment(variable);
}

void default_to(Kernels& option, const char* variable) {
  std::vector<Kernels> forcible = plan::forcible_kernels();
  std::ranges::sort(forcible);
  if (option != Kernels::automatic && std::ranges::count(forcible, option) == 0) {
    throw InvalidArgument(fmt::format("{} is not a kernel family", static_cast<int>(option)));
  }
  const std::string value = environment(variable);
  if (option != Kernels::automatic || value.empty() || value == name_of(option)) return;
  std::string names;
  for (const Kernels family : forcible) {
    if (value == name_of(family)) option = family;
    if (!names.empty()) names += family == forcible.back() ? " or " : ", ";
    names += name_of(family);
  }
  if (option != Kernels::automatic) return;
  throw InvalidArgument(fmt::format("{} is \"{}\", but must be {}", variable, value, names));
}

}  // namespace

ContextOptions with_environment(ContextOptions options) {
  default_to(options.kernels, "CLTILE_KERNELS");
  default_to(options.emulate_double, "CLTILE_EMULATE_DOUBLE");
  default_to(options.flush_denormals, "CLTILE_FLUSH_DENORMALS");
  default_to(options.tuning_file, "CLTILE_TUNING");
  default_to(options.log, "CLTILE_LOG");
  default_to(options.verify, "CLTILE_VERIFY");
  default_to(options.cache_directory, "CLTILE_CACHE_DIR");
  default_to(options.no_disk_cache, "CLTILE_NO_CACHE");
  default_to(options.bundle_file, "CLTILE_BUNDLE");
  default_to(options.no_compile, "CLTILE_NO_COMPILE");
  default_to(options.no_fallback, "CLTILE_NO_FALLBACK");
  if (options.kernels == Kernels::clblast && !is_built_with_clblast) {
    throw Unsupported("the clblast kernels were asked for, but cltile was built without CLBlast");
  }
  if (options.kernels == Kernels::clblast && options.no_compile) {
    throw Unsupported("the clblast kernels are built from source, which no_compile forbids");
  }
  return options;
}

}  // namespace cltile::runtime
