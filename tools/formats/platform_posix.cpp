#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <thread>

#include "tools/formats/platform.hpp"

namespace cltile::formats::platform {
namespace {

namespace fs = std::filesystem;

std::FILE* open_file(const fs::path& path, const char* mode, std::error_code& error) {
  std::FILE* const file = std::fopen(path.c_str(), mode);
  if (file == nullptr) error = {errno, std::generic_category()};
  return file;
}

// A handler may do very little, so it passes the signal through this pipe to an ordinary thread.
int signal_pipe[2];

void pass_signal_on(int signal) {
  const int error = errno;
  if (write(signal_pipe[1], &signal, sizeof signal) < 0) _exit(128 + signal);
  errno = error;
}

void await_signal(void (*clean_up)()) {
  int signal = 0;
  while (read(signal_pipe[0], &signal, sizeof signal) < 0) {
    if (errno != EINTR) return;
  }
  clean_up();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  _exit(128 + signal);  // a container's first process outlives its own signals
}

}  // namespace

std::optional<fs::path> follow_links(fs::path path) {
  constexpr int most_links = 40;
  for (int links = 0; links < most_links; ++links) {
    std::error_code error;
    const std::string folder = fs::weakly_canonical(path.parent_path(), error).generic_string();
    if (folder.starts_with("/proc/") || folder == "/dev/fd") break;
    const fs::path next = fs::read_symlink(path, error);
    if (error) return path;
    path = path.parent_path() / next;
  }
  return std::nullopt;
}

std::FILE* open_existing(const fs::path& path, std::error_code& error) {
  return open_file(path, "ab", error);
}

std::FILE* open_new(const fs::path& path, std::error_code& error) {
  return open_file(path, "wbx", error);
}

std::error_code write_error() { return {errno, std::generic_category()}; }

void copy_permissions(const fs::path& from, const fs::path& to, std::error_code& error) {
  const fs::perms wanted = fs::status(from, error).permissions() & fs::perms::all;
  if (!error && fs::status(to, error).permissions() != wanted) fs::permissions(to, wanted, error);
}

void call_before_ending(void (*clean_up)()) {
  if (pipe(signal_pipe) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  for (const int end : signal_pipe) fcntl(end, F_SETFD, FD_CLOEXEC);
  std::thread(await_signal, clean_up).detach();
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    if (std::signal(signal, pass_signal_on) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace cltile::formats::platform
