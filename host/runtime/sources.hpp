// The kernels' source text, embedded at build time.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace cltile::runtime {

struct EmbeddedFile {
  std::string_view path;  ///< relative to kernels/
  std::string_view text;
};

std::span<const EmbeddedFile> embedded_files();

/// The file with each #include replaced by its text, so that any compiler takes it alone.
std::string expanded_source(std::string_view path);

}  // namespace cltile::runtime
