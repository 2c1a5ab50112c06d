#include <cltile/c/scratch.h>

#include "host/core/c_shim.hpp"

namespace cltile::c {
namespace {

ContextOptions context_options(const cltile_context_options& given) {
  const auto text = [](const char* value) { return std::string(value == nullptr ? "" : value); };
  ContextOptions options{.device = text(given.device),
                         .kernels = static_cast<Kernels>(given.kernels),
                         .emulate_double = given.emulate_double != 0,
                         .flush_denormals = given.flush_denormals != 0,
                         .tuning_file = text(given.tuning_file),
                         .log = given.log != 0,
                         .verify = given.verify != 0,
                         .scratch_limit = given.scratch_limit,
                         .cache_directory = text(given.cache_directory),
                         .no_disk_cache = given.no_disk_cache != 0,
                         .bundle_file = text(given.bundle_file),
                         .no_compile = given.no_compile != 0};
  if (given.log_callback != nullptr) {
    options.log_callback = [callback = given.log_callback,
                            data = given.log_user_data](std::string_view line) {
      callback(std::string(line).c_str(), data);
    };
  }
  if (given.bundle_data != nullptr) {
    options.bundle = {static_cast<const std::byte*>(given.bundle_data), given.bundle_size};
  }
  return options;
}

}  // namespace
}  // namespace cltile::c

cltile_status cltile_context_create(cl_command_queue queue, const cltile_context_options* options,
                                    cltile_context** context) {
  namespace c = cltile::c;
  return c::guarded([&] {
    c::required(context, "context") = nullptr;
    *context = new cltile_context{cltile::Context(queue, c::context_options(c::complete(options)))};
  });
}

void cltile_context_destroy(cltile_context* context) { delete context; }

cl_command_queue cltile_context_queue(const cltile_context* context) {
  return context == nullptr ? nullptr : context->context.queue();
}

size_t cltile_scratch_size(const cltile_context* context) {
  return context == nullptr ? 0 : context->context.scratch_size();
}

cltile_status cltile_reserve_scratch(cltile_context* context, size_t bytes) {
  namespace c = cltile::c;
  return c::guarded([&] { c::required(context, "context").context.reserve_scratch(bytes); });
}

cltile_status cltile_release_scratch(cltile_context* context) {
  namespace c = cltile::c;
  return c::guarded([&] { c::required(context, "context").context.release_scratch(); });
}
