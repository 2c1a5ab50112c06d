// Writing gzip and zip as streams, through libarchive.
#pragma once

#include <functional>
#include <string>

#include "tools/formats/format.hpp"

namespace cltile::formats {

/// Gives a file's bytes to a sink.
using WriteContents = std::function<void(const Sink& sink)>;

void write_gzip(const Sink& sink, const WriteContents& write);

/// An archive of one member.
void write_zip(const std::string& member, const Sink& sink, const WriteContents& write);

}  // namespace cltile::formats
