// Reading zip, tar, bzip2 and xz as streams, through libarchive.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "tools/formats/input.hpp"
#include "tools/formats/packed/expansion.hpp"

namespace cltile::formats {

/// gzip, bzip2 or xz.
bool looks_compressed(std::string_view start);
/// zip, which .npz is, or tar.
bool looks_like_archive(std::string_view start);

/// The contents of a stream that looks compressed.
Source decompressed(Input& input);

/// Calls `visit` for each regular file in turn. It need not read the contents.
void visit_members(Input& input, ExpansionLimit& limit,
                   const std::function<void(std::string name, const Source& contents)>& visit);

}  // namespace cltile::formats
