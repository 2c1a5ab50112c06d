// Carries a call's operands to the device, and its result back.
#pragma once

#include <sys/types.h>

#include <cltile/context.hpp>
#include <cltile/matrix.hpp>
#include <functional>
#include <mutex>
#include <optional>

#include "bindings/blas/host_matrix.hpp"

namespace cltile::blas {

struct Operands {
  HostMatrix left, right, output;
};

/// The process's context and one buffer on it. Calls from several threads take turns.
class Staging {
 public:
  using Operation = std::function<Event(const Context& context, const View& left, const View& right,
                                        const View& output)>;

  /// Opens the device on first use. Throws where it cannot compute in `type`.
  static Staging& for_type(Type type);

  bool fits(const Operands& operands) const;
  /// Returns once the output is back in the caller's memory. The operands must fit.
  void run(const Operands& operands, bool reads_output, const Operation& operation);

 private:
  Staging();
  cl_mem reserve(std::size_t bytes);
  void with_mapping(cl_mem buffer, cl_map_flags flags, std::size_t start, std::size_t end,
                    const std::function<void(std::byte*)>& use) const;

  Context context_;
  std::size_t limit_;
  pid_t process_;
  std::mutex mutex_;
  std::optional<AnyMatrix> buffer_;
};

}  // namespace cltile::blas
