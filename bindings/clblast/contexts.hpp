// The contexts behind the program's queues.
//
// A context retains its queue, and OpenCL does not say when the program has let go of one. So only
// a few queues get a context of their own. The others borrow spare contexts, each on a private
// queue, which keep their built kernels from one borrower to the next.
#pragma once

#include <cltile/context.hpp>

#include <functional>

namespace cltile::drop_in {

/// Enqueues one routine on the context, after the wait list.
using Work = std::function<Event(const Context&, const WaitList&)>;

/// Runs `work` in its place in `queue`, and returns an event of that queue.
Event enqueue(cl_command_queue queue, const Work& work);

/// Lets go of every context, and so of the program's queues. Work in flight is not disturbed.
void release_contexts();

}  // namespace cltile::drop_in
