#include "bench/reports/anonymous.hpp"

#include <algorithm>
#include <cctype>

#include "host/runtime/text.hpp"

namespace cltile::benchmark {
namespace {

// A name runs on only into a letter, so that one with a number after it is still hidden.
bool has_letter_at(std::string_view text, std::size_t at) {
  return at < text.size() && std::isalpha(static_cast<unsigned char>(text[at])) != 0;
}

bool has_word_at(std::string_view text, std::size_t at, std::string_view word) {
  const bool starts_inside = at > 0 && has_letter_at(text, at - 1) && has_letter_at(text, at);
  return !starts_inside && !has_letter_at(text, at + word.size()) &&
         runtime::contains_ignoring_case(text.substr(at, word.size()), word);
}

// A folder can be named after its owner in ways that no list of names foresees.
std::string without_folders(std::string_view text) {
  constexpr std::string_view separators = " \t\r\n\"'`(<=";
  std::string kept;
  while (!text.empty()) {
    const std::size_t length = std::max<std::size_t>(1, text.find_first_of(separators));
    const std::string_view word = text.substr(0, length);
    const bool is_path = word.starts_with('/') || word.starts_with("\\\\") ||
                         word.substr(1).starts_with(":\\") || word.substr(1).starts_with(":/");
    const std::size_t folders = is_path ? word.find_last_of("/\\") : 0;
    kept.append(folders > 0 ? "[folder]" : "").append(word.substr(folders));
    text.remove_prefix(word.size());
  }
  return kept;
}

}  // namespace

std::string anonymous(std::string_view text, const Identity& identity) {
  Facts masks;
  for (const std::string& folder : identity.folders) {
    if (folder != "/") masks.emplace_back(folder, "[home]");
  }
  for (const std::string& user : identity.users) masks.emplace_back(user, "[user]");
  for (const std::string& host : identity.hosts) masks.emplace_back(host, "[host]");
  // The longest wins, for a host called alice-laptop.
  std::ranges::stable_sort(masks, std::greater(),
                           [](const auto& mask) { return mask.first.size(); });

  std::string masked;
  for (std::size_t at = 0; at < text.size();) {
    const auto found = std::ranges::find_if(
        masks, [&](const auto& mask) { return has_word_at(text, at, mask.first); });
    if (found == masks.end()) {
      masked += text[at++];
    } else {
      masked += found->second;
      at += found->first.size();
    }
  }
  return without_folders(masked);
}

Run anonymous(Run run, const Identity& identity) {
  run.device = anonymous(run.device, identity);
  for (auto& fact : run.facts) fact.second = anonymous(fact.second, identity);
  for (Result& result : run.results) {
    for (Timing& timing : result.timings) timing.failure = anonymous(timing.failure, identity);
  }
  return run;
}

}  // namespace cltile::benchmark
