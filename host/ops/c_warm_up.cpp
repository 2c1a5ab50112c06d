#include <cltile/c/warm_up.h>

#include <cltile/warm_up.hpp>

#include "host/core/c_shim.hpp"

cltile_status cltile_warm_up(cltile_context* context, const char* operation, cltile_type type) {
  return cltile::c::guarded([&] {
    std::vector<std::string_view> operations;
    if (operation != nullptr) operations.emplace_back(operation);
    cltile::warm_up(cltile::c::required(context, "context").context, operations,
                    {static_cast<cltile::Type>(type)});
  });
}
