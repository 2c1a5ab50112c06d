#include "bench/peers/cuda.hpp"

namespace cltile::benchmark {

LoadedPeers load_cuda_peers(const std::string& device_name) {
  return load_peers<decltype(cltile_make_cuda_peers)>("libcltile_cuda_peers.so",
                                                      "cltile_make_cuda_peers", [&](auto* make) {
                                                        LoadedPeers loaded;
                                                        make(device_name.c_str(), &loaded);
                                                        return loaded;
                                                      });
}

}  // namespace cltile::benchmark
