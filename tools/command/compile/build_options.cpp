#include "tools/command/compile/build_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "host/runtime/sources.hpp"
#include "host/runtime/text.hpp"
#include "tools/command/status.hpp"

namespace cltile::command {
namespace {

constexpr std::size_t longest_build_options = 2048;

// Parts of the names of the standard's options and the vendors' that loosen the arithmetic.
constexpr std::string_view loosening_parts[] = {"math",   "fast",     "mad-enable", "signed-zero",
                                                "approx", "contract", "precision",  "relaxed",
                                                "unsafe", "denorm",   "native",     "emulation"};
constexpr std::string_view harmless_options[] = {"-w", "-Werror", "-g", "-O0", "-O1", "-O2", "-O3"};

bool is_name_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// Many of the kernels' names are pasted together from parts, so a name's start counts too.
bool kernels_use(std::string_view name) {
  if (name.starts_with("__") || name.starts_with("cl_") || name.starts_with("CL_")) return true;
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return std::ranges::any_of(runtime::embedded_files(), [&](const runtime::EmbeddedFile& file) {
    for (auto at = file.text.find(stem); at != std::string_view::npos;
         at = file.text.find(stem, at + 1)) {
      if (at == 0 || !is_name_letter(file.text[at - 1])) return true;
    }
    return false;
  });
}

// Empty for an option that is accepted.
std::string objection_to(std::string_view option) {
  const auto is_plain = [](char letter) {
    return is_name_letter(letter) || std::string_view("-=.,+").find(letter) != std::string::npos;
  };
  if (!std::ranges::all_of(option, is_plain)) return "only letters, digits and _-=.,+ may be used";
  if (option.starts_with("-D")) {
    const std::string_view name = option.substr(2, option.find('=') - 2);
    if (name.empty()) return "the name must follow without a space";
    return kernels_use(name) ? fmt::format("it would redefine the kernels' {}", name) : "";
  }
  if (option == "-cl-denorms-are-zero") return "use --flush-denormals, which contexts can match";
  const auto is_in_option = [&](auto part) {
    return runtime::contains_ignoring_case(option, part);
  };
  if (std::ranges::any_of(loosening_parts, is_in_option)) {
    return "it would break the arithmetic that the error bounds and emulated double rely on";
  }
  const bool is_known = option.starts_with("-cl-") || option.starts_with("-ze-") ||
                        std::ranges::count(harmless_options, option) > 0;
  return is_known ? ""
                  : fmt::format(
                        "only -cl-..., -ze-..., -DNAME and {} are known to leave the "
                        "arithmetic alone",
                        fmt::join(harmless_options, ", "));
}

}  // namespace

std::vector<std::string> words_of(std::string_view options) {
  std::istringstream stream{std::string(options)};
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

std::string checked_build_options(std::string_view options) {
  if (options.size() > longest_build_options) {
    throw UsageError(fmt::format("--options takes at most {} characters", longest_build_options));
  }
  const std::vector<std::string> words = words_of(options);
  for (const std::string& option : words) {
    if (const std::string objection = objection_to(option); !objection.empty()) {
      throw UsageError(fmt::format("the build option {} is refused: {}", option, objection));
    }
  }
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace cltile::command
