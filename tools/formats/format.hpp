// The file formats, and the extensions that choose them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace cltile::formats {

enum class Format { text, csv, tsv, matrix_market, npy, npz, mat };

/// Ignores case, and a last .gz, .bz2 or .xz. A name without an extension, such as a device's or a
/// pipe's, is text.
std::optional<Format> format_of(const std::string& path);

/// Receives a file's bytes in order.
using Sink = std::function<void(std::string_view bytes)>;

}  // namespace cltile::formats
