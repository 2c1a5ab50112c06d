#include "bench/peers/cuda.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

namespace cltile::benchmark {

CudaPeers load_cuda_peers(const std::string& device_name) {
  // It stays loaded, because the peers run its code.
  void* module = dlopen("libcltile_cuda_peers.so", RTLD_NOW);
  void* entry = module == nullptr ? nullptr : dlsym(module, "cltile_make_cuda_peers");
  if (entry == nullptr) return {{}, fmt::format("not available: {}", dlerror())};
  CudaPeers loaded;
  reinterpret_cast<decltype(&cltile_make_cuda_peers)>(entry)(device_name.c_str(), &loaded);
  return loaded;
}

}  // namespace cltile::benchmark
