#include "bench/harness/facts.hpp"

#include <cltile/cltile.h>
#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ctime>
#include <thread>

#include "bench/harness/system.hpp"
#include "host/internals.hpp"

#ifdef CLTILE_WITH_CLBLAST
#include <clblast.h>
#endif

namespace cltile::benchmark {
namespace {

std::string clblast_version() {
#ifdef CLBLAST_VERSION_MAJOR
  return fmt::format("{}.{}.{}", CLBLAST_VERSION_MAJOR, CLBLAST_VERSION_MINOR,
                     CLBLAST_VERSION_PATCH);
#elif defined(CLTILE_WITH_CLBLAST)
  return "of an unknown version";
#else
  return "not in this build";
#endif
}

std::string tuned_types(const Context& context) {
  std::vector<std::string_view> tuned;
  for (const Type type : all_types) {
    if (plan::tuned_blocking(Internals(context).target(), type)) tuned.push_back(name_of(type));
  }
  return tuned.empty() ? "none" : fmt::format("{}", fmt::join(tuned, ", "));
}

// Each option's name and its value as it would be typed.
Facts typed_options(Settings& settings) {
  Facts options{{"--device", settings.device}};
  declare_measuring_options(settings, [&]<class T>(const char* name, auto, const T& value, auto) {
    if constexpr (std::is_integral_v<T>) {
      options.emplace_back(name, std::to_string(value));
    } else {
      options.emplace_back(name, fmt::format("{}", fmt::join(value, ",")));
    }
  });
  return options;
}

}  // namespace

std::string option_words(std::string_view name, std::string_view value) {
  const bool is_plain = std::ranges::all_of(value, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == ',' || letter == '-' || letter == '/';
  });
  if (is_plain) return fmt::format(" {} {}", name, value);
  std::string quoted;
  for (const char letter : value) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return fmt::format(" {} '{}'", name, quoted);
}

std::string command_line(std::string command, Settings settings, Settings defaults) {
  const Facts given = typed_options(settings), usual = typed_options(defaults);
  for (std::size_t at = 0; at < given.size(); ++at) {
    if (given[at] != usual[at]) command += option_words(given[at].first, given[at].second);
  }
  return command;
}

Facts facts_of_run(const Context& context, const std::string& command) {
  const DeviceFacts& facts = context.facts();
  return {
      {"Date", fmt::format("{:%Y-%m-%d %H:%M} UTC", fmt::gmtime(std::time(nullptr)))},
      {"Command", command},
      {"System",
       fmt::format("{}, {} threads", operating_system(), std::thread::hardware_concurrency())},
      {"Platform", facts.platform},
      {"Driver", facts.driver},
      {"Version", facts.version},
      {"Compute", fmt::format("{}, {} units at {} MHz, work-groups up to {}", name_of(facts.kind),
                              facts.compute_units, facts.clock_mhz, facts.max_group_size)},
      {"Memory", fmt::format("{} MiB{}, {} KiB local", facts.global_memory >> 20,
                             facts.shares_host_memory ? " shared with the host" : "",
                             facts.local_memory >> 10)},
      {"Double", context.emulates_double() ? "in pairs of floats" : "native"},
      {"cltile", fmt::format("{}, {} kernels", cltile_version(), name_of(context.kernels()))},
      {"Tuned for", tuned_types(context)},
      {"CLBlast", clblast_version()}};
}

}  // namespace cltile::benchmark
