// Stands in for the embedded kernels, so that a test program sees an edit without being relinked.
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <vector>

#include "host/runtime/paths.hpp"
#include "host/runtime/sources.hpp"
#include "tests/support/places.hpp"

namespace cltile::runtime {
namespace {

// Sorted by path, as the embedded files are.
std::map<std::string, std::string> read_kernel_files() {
  const std::filesystem::path folder =
      path_of(test::place("SOURCE_FOLDER", CLTILE_SOURCE_FOLDER) + "/kernels");
  std::map<std::string, std::string> texts;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::filesystem::path path = entry.path().lexically_relative(folder);
    if (path.extension() != ".cl" && path.extension() != ".h") continue;
    std::ifstream file(entry.path(), std::ios::binary);
    texts[path.generic_string()].assign(std::istreambuf_iterator<char>(file), {});
  }
  return texts;
}

}  // namespace

std::span<const EmbeddedFile> embedded_files() {
  static const auto texts = read_kernel_files();
  static const auto files = [] {
    std::vector<EmbeddedFile> list;
    list.reserve(texts.size());
    for (const auto& [path, text] : texts) list.push_back({path, text});
    return list;
  }();
  return files;
}

}  // namespace cltile::runtime
