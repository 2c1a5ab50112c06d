#include "tools/formats/temporaries.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace cltile::formats {
namespace {

struct Temporaries {
  std::mutex mutex;
  std::vector<std::filesystem::path> paths;
};

Temporaries& temporaries() {
  static Temporaries& all = *new Temporaries;  // never destroyed: a signal may come during exit
  return all;
}

// A handler may do very little, so it passes the signal through this pipe to an ordinary thread.
int signal_pipe[2];

void pass_signal_on(int signal) {
  const int error = errno;
  if (write(signal_pipe[1], &signal, sizeof signal) < 0) _exit(128 + signal);
  errno = error;
}

void await_signal() {
  int signal = 0;
  while (read(signal_pipe[0], &signal, sizeof signal) < 0) {
    if (errno != EINTR) return;
  }
  temporaries().mutex.lock();  // for good, so that no more are made
  std::error_code ignored;
  for (const auto& path : temporaries().paths) std::filesystem::remove_all(path, ignored);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  _exit(128 + signal);  // a container's first process outlives its own signals
}

}  // namespace

void remove_temporaries_on_signal() {
  if (pipe(signal_pipe) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  // Neither end may reach a child, or stand in for a standard stream that is closed.
  for (int& end : signal_pipe) close(std::exchange(end, fcntl(end, F_DUPFD_CLOEXEC, 3)));
  std::thread(await_signal).detach();
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    if (std::signal(signal, pass_signal_on) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

std::filesystem::path make_temporary(const std::function<std::filesystem::path()>& create) {
  const std::scoped_lock lock(temporaries().mutex);
  return temporaries().paths.emplace_back(create());
}

void remove_temporary(const std::filesystem::path& path) noexcept {
  const std::scoped_lock lock(temporaries().mutex);
  std::error_code ignored;
  if (std::erase(temporaries().paths, path) > 0) std::filesystem::remove_all(path, ignored);
}

}  // namespace cltile::formats
