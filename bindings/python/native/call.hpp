// One call from Python: transfers, broadcasting, events and the GIL.
#pragma once

#include <functional>
#include <initializer_list>
#include <span>

#include "bindings/python/native/operand.hpp"

namespace cltile::python {

/// A view for each argument, in their order. That of None has no buffer.
using Views = std::span<const View>;
/// Calls the library, without the GIL. One that waits returns no event.
using Work = std::function<Event(Views, const WaitList&)>;

/// Batches that no single stride describes take several calls of the library. Reports and factors
/// belong to one call, so they cannot be split.
enum class Split { allowed, refused };

/// The first argument's batch is the call's, and the others are broadcast to it.
void run(const Context& context, std::initializer_list<Argument> arguments, const Work& work,
         Split split = Split::allowed);

}  // namespace cltile::python
