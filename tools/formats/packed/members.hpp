// Choosing the member of an archive that holds the matrix.
#pragma once

#include <functional>

#include "tools/formats/destination.hpp"
#include "tools/formats/packed/expansion.hpp"

namespace cltile::formats {

using ReadMember = std::function<void(const Source& contents, const Location& member)>;

/// Reads the member that `wanted` names, or with no name the only one that could be a matrix.
/// `wanted` may go on to name a matrix in the member, as `data.mat:cov` does.
void read_archive(Input& input, std::string_view wanted, ExpansionLimit& limit,
                  const Destination& destination, const ReadMember& read);

}  // namespace cltile::formats
