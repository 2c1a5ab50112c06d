#include "tools/formats/format.hpp"

#include <filesystem>

#include "tools/formats/text.hpp"

namespace cltile::formats {

std::optional<Format> format_of(const std::string& path) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  if (extension.empty() || extension == ".txt") return Format::text;
  if (extension == ".csv") return Format::csv;
  if (extension == ".tsv") return Format::tsv;
  if (extension == ".mtx") return Format::matrix_market;
  if (extension == ".npy") return Format::npy;
  return std::nullopt;
}

}  // namespace cltile::formats
