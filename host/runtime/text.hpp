// Text from drivers and from the environment.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

namespace cltile::runtime {

inline bool contains_ignoring_case(std::string_view text, std::string_view part) {
  const auto alike = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  return !part.empty() &&
         std::search(text.begin(), text.end(), part.begin(), part.end(), alike) != text.end();
}

/// Empty when the variable is not set. UTF-8 on Windows.
std::string environment(const char* name);

}  // namespace cltile::runtime
