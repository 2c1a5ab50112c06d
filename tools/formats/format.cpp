#include "tools/formats/format.hpp"

#include <algorithm>
#include <filesystem>

#include "host/runtime/paths.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {

std::optional<Format> format_of(const std::string& path) {
  std::string ascii = lower_case(path);
  // A name from an archive can hold any bytes, but on Windows a path cannot.
  std::ranges::replace_if(
      ascii, [](unsigned char byte) { return byte > 127; }, '_');
  std::filesystem::path name = runtime::path_of(ascii);
  const std::string packing = name.extension().string();
  if (packing == ".gz" || packing == ".bz2" || packing == ".xz") name.replace_extension();
  const std::string extension = name.extension().string();
  if (extension.empty() || extension == ".txt") return Format::text;
  if (extension == ".csv") return Format::csv;
  if (extension == ".tsv") return Format::tsv;
  if (extension == ".mtx") return Format::matrix_market;
  if (extension == ".npy") return Format::npy;
  if (extension == ".npz") return Format::npz;
  if (extension == ".mat") return Format::mat;
  return std::nullopt;
}

}  // namespace cltile::formats
