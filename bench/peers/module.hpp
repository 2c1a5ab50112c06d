// Peers that live in a module beside the program, so that it starts without them.
#pragma once

#include <dlfcn.h>

#include "bench/harness/problem.hpp"

namespace cltile::benchmark {

struct LoadedPeers {
  std::vector<Peer> peers;
  /// The libraries' versions, or why there are no peers.
  std::string description;
};

/// Gives `use` a module's entry point. The module stays loaded, because the peers run its code.
template <class Entry, class Use>
LoadedPeers load_peers(const std::string& file, const char* entry_name, const Use& use) {
  void* module = dlopen(file.c_str(), RTLD_NOW);
  void* entry = module == nullptr ? nullptr : dlsym(module, entry_name);
  if (entry == nullptr) return {{}, std::string("not available: ") + dlerror()};
  return use(reinterpret_cast<Entry*>(entry));
}

}  // namespace cltile::benchmark
