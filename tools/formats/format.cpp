#include "tools/formats/format.hpp"

#include <filesystem>

#include "tools/formats/text.hpp"

namespace cltile::formats {

std::optional<Format> format_of(const std::string& path) {
  std::filesystem::path name = lower_case(path);
  if (name.extension() == ".gz" || name.extension() == ".bz2" || name.extension() == ".xz") {
    name.replace_extension();
  }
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
