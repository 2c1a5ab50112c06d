// The facts of `cltile devices --json`, which `cltile report` holds too.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace cltile::command {

/// Every device, with the one that `selector` chooses marked as the default.
nlohmann::ordered_json devices_json(const std::string& selector);

}  // namespace cltile::command
