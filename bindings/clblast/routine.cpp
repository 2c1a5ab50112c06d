#include "bindings/clblast/routine.hpp"

#include <dlfcn.h>

#include <cltile/error.hpp>
#include <cstdio>
#include <cstdlib>
#include <new>

namespace cltile::drop_in {
namespace {

using clblast::StatusCode;

void say(const Routine& routine, const char* what, const char* reason) noexcept {
  std::fprintf(stderr, "cltile_clblast: %s %s: %s\n", routine.name, what, reason);
}

bool logs() {
  const char* setting = std::getenv("CLTILE_LOG");
  return setting != nullptr && std::string_view(setting) == "1";
}

// These come before any work. For a bad handle, CLBlast's status also names the argument.
bool is_refusal(const Error& error) {
  if (const auto* failure = dynamic_cast<const DeviceError*>(&error)) {
    return failure->code() == CL_INVALID_COMMAND_QUEUE || failure->code() == CL_INVALID_MEM_OBJECT;
  }
  return error.status() == CLTILE_INVALID_ARGUMENT || error.status() == CLTILE_UNSUPPORTED;
}

StatusCode status_of(const std::exception& error) {
  if (const auto* failure = dynamic_cast<const DeviceError*>(&error)) {
    return static_cast<StatusCode>(failure->code());  // as CLBlast passes OpenCL's codes on
  }
  if (dynamic_cast<const BuildError*>(&error)) return StatusCode::kOpenCLBuildProgramFailure;
  if (dynamic_cast<const OutOfMemory*>(&error)) return StatusCode::kTempBufferAllocFailure;
  if (dynamic_cast<const std::bad_alloc*>(&error)) return StatusCode::kOpenCLOutOfHostMemory;
  return StatusCode::kUnknownError;
}

}  // namespace

std::optional<StatusCode> Routine::on_cltile(const Work& work) const noexcept try {
  if (queue == nullptr) return StatusCode::kInvalidCommandQueue;
  if (*queue == nullptr) throw InvalidArgument("there is no queue");
  const auto checked = [&](const Context& context, const WaitList& after) {
    if (real_type(type) == Type::float64 && context.emulates_double()) {
      throw Unsupported("double would be emulated, with fewer digits than CLBlast promises");
    }
    return work(context, after);
  };
  Event done = enqueue(*queue, checked);
  if (event != nullptr) *event = done.release();
  return StatusCode::kSuccess;
} catch (const std::exception& error) {
  if (const auto* ours = dynamic_cast<const Error*>(&error); ours != nullptr && is_refusal(*ours)) {
    if (logs()) say(*this, "goes to CLBlast", error.what());
    return std::nullopt;
  }
  say(*this, "failed", error.what());
  return status_of(error);
}

// CLBlast's C functions would not do: they call its C++ ones by name, and so would come back here.
void* original_of(void* own) noexcept {
  Dl_info symbol{};
  const bool has_name = dladdr(own, &symbol) != 0 && symbol.dli_sname != nullptr;
  void* original = has_name ? dlsym(RTLD_NEXT, symbol.dli_sname) : nullptr;
  if (original == nullptr) {
    std::fprintf(stderr, "cltile_clblast: no CLBlast behind the drop-in has %s\n",
                 has_name ? symbol.dli_sname : "this routine");
  }
  return original;
}

}  // namespace cltile::drop_in
