// Choosing among devices, apart from finding them.
#pragma once

#include <cltile/device.hpp>

namespace cltile::runtime {

inline constexpr std::string_view pocl_platform = "Portable Computing Language";
inline constexpr std::string_view pocl_cache_advice =
    "It needs to write to its cache, which is under the home folder by default. Set POCL_CACHE_DIR "
    "to a folder that you can write to";

/// As `find_device`, but among `all` and without the environment. A `note` on why a device is
/// missing goes into any error.
Device choose_device(const std::vector<Device>& all, std::string_view selector,
                     const std::string& note = "");

}  // namespace cltile::runtime
