// Taking the user's and the host's names out of a report. A build log's paths can hold them.
#pragma once

#include "bench/harness/result.hpp"
#include "bench/harness/system.hpp"

namespace cltile::benchmark {

/// Replaces each name that stands as a whole word, in any case, by [home], [user] or [host], and
/// the folders of any other absolute path by [folder].
std::string anonymous(std::string_view text, const Identity& identity);

/// The same for all the text of a run that comes from outside cltile.
Run anonymous(Run run, const Identity& identity);

}  // namespace cltile::benchmark
