// The build options that a user may add.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cltile::command {

std::vector<std::string> words_of(std::string_view options);

/// The options with single spaces between. Throws UsageError for one that could change a result.
std::string checked_build_options(std::string_view options);

}  // namespace cltile::command
