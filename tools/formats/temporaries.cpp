#include "tools/formats/temporaries.hpp"

#include <chrono>
#include <mutex>
#include <thread>
#include <vector>

#include "tools/formats/platform.hpp"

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

}  // namespace

void remove_temporaries_on_signal() {
  platform::call_before_ending([] {
    temporaries().mutex.lock();  // for good, so that no more are made
    std::error_code ignored;
    for (const auto& path : temporaries().paths) std::filesystem::remove_all(path, ignored);
  });
}

std::filesystem::path make_temporary(const std::function<std::filesystem::path()>& create) {
  const std::scoped_lock lock(temporaries().mutex);
  return temporaries().paths.emplace_back(create());
}

void remove_temporary(const std::filesystem::path& path) noexcept {
  const std::scoped_lock lock(temporaries().mutex);
  if (std::erase(temporaries().paths, path) == 0) return;
  // On Windows, a program that has just ended may hold its working directory a moment longer.
  for (int attempt = 0; attempt < 50; ++attempt) {
    std::error_code error;
    std::filesystem::remove_all(path, error);
    if (!error) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace cltile::formats
