// Any bytes are either refused with InvalidArgument, or give a bundle that survives being encoded
// and decoded again.
#include "host/runtime/bundle.hpp"

#include <fmt/core.h>

#include <cltile/error.hpp>
#include <cstdint>
#include <cstdlib>

namespace cltile::runtime {
namespace {

void check_bundle(std::string_view bytes) {
  Bundle bundle;
  try {
    bundle = decode_bundle(bytes);
  } catch (const InvalidArgument&) {
    return;
  }
  if (decode_bundle(encode_bundle(bundle)) != bundle) std::abort();
}

// No mutation gets past the checksum, so what follows the first line also gets a true header.
void check_as_is_and_resealed(std::string_view bytes) {
  check_bundle(bytes);
  const std::string_view body = bytes.substr(bytes.find('\n') + 1);
  for (const int version : {1, 2}) {
    check_bundle(
        fmt::format("cltile-bundle {} {} {}\n{}", version, body.size(), digest_of(body), body));
  }
}

}  // namespace
}  // namespace cltile::runtime

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  cltile::runtime::check_as_is_and_resealed({reinterpret_cast<const char*>(data), size});
  return 0;
}
