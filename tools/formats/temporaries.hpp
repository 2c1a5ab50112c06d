// Temporary files and folders that go even when a signal ends the program.
#pragma once

#include <filesystem>
#include <functional>

namespace cltile::formats {

/// From now on, SIGHUP, SIGINT, SIGQUIT and SIGTERM remove the temporaries before they end the
/// program, as do Ctrl+C, Ctrl+Break and closing the console on Windows. A signal that is ignored,
/// as under nohup, stays so. Call it before a driver sets handlers.
void remove_temporaries_on_signal();

/// Returns the path that `create` made and returned. No signal comes between the two.
std::filesystem::path make_temporary(const std::function<std::filesystem::path()>& create);

/// Removes it, unless it has been renamed.
void remove_temporary(const std::filesystem::path& path) noexcept;

}  // namespace cltile::formats
