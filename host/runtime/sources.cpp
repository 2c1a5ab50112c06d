#include "host/runtime/sources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cltile/error.hpp>
#include <set>

namespace cltile::runtime {
namespace {

std::string_view embedded_text(std::string_view path) {
  const auto files = embedded_files();
  const auto file = std::ranges::find(files, path, &EmbeddedFile::path);
  if (file == files.end()) throw BuildError(fmt::format("there is no kernel file {}", path));
  return file->text;
}

// Keeps #line marks, so that a build log names the real files.
void expand_into(std::string& source, std::string_view path, std::set<std::string_view>& once) {
  constexpr std::string_view include = "#include \"";
  if (once.contains(path)) return;
  source += fmt::format("#line 1 \"{}\"\n", path);
  std::string_view text = embedded_text(path);
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.starts_with(include)) {
      expand_into(source, line.substr(include.size(), line.rfind('"') - include.size()), once);
    } else if (line.starts_with("#pragma once")) {
      once.insert(path);
    } else {
      source += line;
    }
    source += '\n';
    // The marks of an #include are skipped with its branch, while its lines still count.
    const bool ends_branch = line.starts_with("#el") || line.starts_with("#endif");
    if (line.starts_with(include) || (ends_branch && !line.ends_with('\\'))) {
      source += fmt::format("#line {} \"{}\"\n", number + 1, path);
    }
  }
}

}  // namespace

std::string expanded_source(std::string_view path) {
  std::string source;
  std::set<std::string_view> once;
  expand_into(source, path, once);
  return source;
}

}  // namespace cltile::runtime
