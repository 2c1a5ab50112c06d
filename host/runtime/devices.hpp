// Choosing among devices, apart from finding them.
#pragma once

#include <cltile/device.hpp>

namespace cltile::runtime {

/// As `find_device`, but among `all` and without the environment.
Device choose_device(const std::vector<Device>& all, std::string_view selector);

}  // namespace cltile::runtime
