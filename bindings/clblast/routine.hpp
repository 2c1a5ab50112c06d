// One call of a CLBlast routine: on cltile if cltile takes it, and otherwise on CLBlast itself.
//
// So the drop-in needs no table of CLBlast's status codes: every bad argument gets CLBlast's own.
#pragma once

#include <clblast.h>

#include <cltile/types.hpp>
#include <mutex>
#include <optional>

#include "bindings/clblast/contexts.hpp"

namespace cltile::drop_in {

struct Routine {
  const char* name;
  Type type;
  cl_command_queue* queue;
  cl_event* event;

  /// No status if cltile refused the call, which has then changed nothing.
  std::optional<clblast::StatusCode> on_cltile(const Work& work) const noexcept;
};

/// CLBlast's function with the same name as one of the drop-in's, or null after a message.
void* original_of(void* own) noexcept;

/// CLBlast's first call is not thread-safe. A program that makes its first call on one thread no
/// longer cures that, because cltile takes the call.
inline std::mutex original_mutex;

/// Calls the function of CLBlast that `Own` stands in front of.
template <auto* Own, class... Arguments>
clblast::StatusCode on_clblast(Arguments... arguments) {
  static const auto original =
      reinterpret_cast<decltype(Own)>(original_of(reinterpret_cast<void*>(Own)));
  if (original == nullptr) return clblast::StatusCode::kNotImplemented;
  const std::scoped_lock lock(original_mutex);
  return original(arguments...);
}

}  // namespace cltile::drop_in
