#include "tools/formats/temporaries.hpp"

#include <mutex>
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
  std::error_code ignored;
  if (std::erase(temporaries().paths, path) > 0) std::filesystem::remove_all(path, ignored);
}

}  // namespace cltile::formats
