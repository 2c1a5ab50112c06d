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
  return masked;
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
