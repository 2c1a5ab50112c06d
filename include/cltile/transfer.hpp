// Moving any view to and from the host. Each function waits until it is done.
//
// The host holds the batch's matrices one after another, tightly packed, in `host_layout` or
// else in the view's layout. A conjugated view is conjugated on the way.
#pragma once

#include <cltile/context.hpp>
#include <cltile/view.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

namespace cltile {

CLTILE_API Event upload_bytes(const Context& context, std::span<const std::byte> host,
                              const View& to, std::optional<Layout> host_layout = {},
                              const WaitList& after = {});

CLTILE_API Event download_bytes(const Context& context, const View& from, std::span<std::byte> host,
                                std::optional<Layout> host_layout = {}, const WaitList& after = {});

/// Throws unless the view is valid and fits its buffer.
CLTILE_API void check_view(const Context& context, const View& view);

template <Element T>
Event upload(const Context& context, std::span<const std::type_identity_t<T>> host,
             const MatrixView<T>& to, std::optional<Layout> host_layout = {},
             const WaitList& after = {}) {
  return upload_bytes(context, std::as_bytes(host), to, host_layout, after);
}

template <Element T>
std::vector<T> download(const Context& context, const MatrixView<T>& from,
                        std::optional<Layout> host_layout = {}, const WaitList& after = {}) {
  check_view(context, from);
  std::vector<T> host(from.element_count());
  download_bytes(context, from, std::as_writable_bytes(std::span(host)), host_layout, after);
  return host;
}

}  // namespace cltile
