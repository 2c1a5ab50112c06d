// What every function of the C interface shares.
#pragma once

#include <cltile/c/context.h>

#include <algorithm>
#include <cltile/context.hpp>
#include <cltile/error.hpp>
#include <cltile/types.hpp>
#include <cstring>
#include <string>
#include <type_traits>

struct cltile_context {
  cltile::Context context;
};

namespace cltile::c {

/// Records the exception in flight as this thread's last error.
cltile_status status_of_current_exception() noexcept;

template <class Body>
cltile_status guarded(const Body& body) noexcept {
  try {
    body();
    return CLTILE_OK;
  } catch (...) {
    return status_of_current_exception();
  }
}

template <class Value>
Value& required(Value* pointer, const char* name) {
  if (pointer == nullptr) throw InvalidArgument(std::string(name) + " is null");
  return *pointer;
}

inline Scalar scalar(cltile_scalar value) { return {value.re, value.im}; }

/// The caller's options, with defaults for null and for fields newer than the caller's header.
/// A struct that does not state its size is taken to end where its first release did.
template <class Options>
Options complete(const Options* given, std::size_t first_size = sizeof(Options)) {
  Options options{};
  if (given == nullptr) return options;
  const std::size_t size = given->size == 0 ? first_size : given->size;
  if (size < sizeof given->size) throw InvalidArgument("options.size must be the struct's size");
  std::memcpy(&options, given, std::min(size, sizeof options));
  return options;
}

WaitList wait_list(const cltile_sync* sync);

/// Runs `body(context, wait list)`, and hands the event that it returns to the caller.
template <class Body>
cltile_status operation(cltile_context* context, const cltile_sync* sync,
                        const Body& body) noexcept {
  return guarded([&] {
    const bool wants_event = sync != nullptr && sync->event != nullptr;
    const WaitList after = wait_list(sync);
    Event event = body(required(context, "context").context, after);
    if (wants_event) *sync->event = event.release();
  });
}

}  // namespace cltile::c
