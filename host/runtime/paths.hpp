// What the library needs of a file system beyond std::filesystem.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cltile::runtime {

/// The only way to make a path from text: MinGW's own conversion takes it for Latin-1.
/// On Windows the text is UTF-8, whatever the application's code page, or InvalidArgument is
/// thrown.
std::filesystem::path path_of(std::string_view text);

inline std::string text_of(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

/// Makes the parts of an absolute path that are missing, if it can, and closes them to other users.
void make_private_folder(const std::filesystem::path& folder);

/// Whether it is a folder, and no link, in which no other ordinary user can change anything.
bool is_ours_alone(const std::filesystem::path& folder);

}  // namespace cltile::runtime
