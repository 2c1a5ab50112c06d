// What writing files needs of the operating system. A failure sets `error`.
#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <system_error>

namespace cltile::formats::platform {

/// The file at the end of a chain of links, which need not exist yet. There is none to replace if
/// the path names an open descriptor, as /dev/stdout does, or on Windows a device, as NUL does.
std::optional<std::filesystem::path> follow_links(std::filesystem::path path);

/// For writing to something that exists, without truncating it.
std::FILE* open_existing(const std::filesystem::path& path, std::error_code& error);

/// For writing a file that must not exist yet. It can be removed while it is open.
std::FILE* open_new(const std::filesystem::path& path, std::error_code& error);

/// Why the C library has just failed to write.
std::error_code write_error();

/// File systems without permissions refuse to set them, so equal ones are left alone.
void copy_permissions(const std::filesystem::path& from, const std::filesystem::path& to,
                      std::error_code& error);

/// From now on, a request to end the program first calls `clean_up`, on a thread of its own.
void call_before_ending(void (*clean_up)());

}  // namespace cltile::formats::platform
