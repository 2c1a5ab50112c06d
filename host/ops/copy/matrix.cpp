#include <cltile/error.hpp>
#include <cltile/matrix.hpp>

#include "host/core/checks.hpp"
#include "host/runtime/call.hpp"

namespace cltile {
namespace {

std::shared_ptr<_cl_mem> allocate_matrix(const Context& context, Type type, std::size_t rows,
                                         std::size_t cols, std::size_t batch) {
  const DeviceFacts& facts = context.facts();
  std::size_t bytes = size_of(type);
  for (const std::size_t count : {rows, cols, batch}) {
    bytes = ops::saturating_multiply_add(bytes, count, 0);
  }
  if (bytes > facts.max_allocation) {
    throw OutOfMemory(
        fmt::format("{} {}×{} {} {} more than the {} bytes of the largest buffer on {}", batch,
                    rows, cols, name_of(type), batch == 1 ? "matrix needs" : "matrices need",
                    facts.max_allocation, facts.name));
  }
  // Where memory is shared, this flag lets a mapping use it without a copy.
  const cl_mem_flags flags =
      CL_MEM_READ_WRITE | (facts.shares_host_memory ? CL_MEM_ALLOC_HOST_PTR : 0);
  cl_int code = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(context.opencl_context(), flags, std::max(bytes, size_of(type)),
                                 nullptr, &code);
  runtime::check(code, "clCreateBuffer");
  return {buffer, clReleaseMemObject};
}

// A destructor cannot report, so a failure here shows in the next call on the queue.
void unmap(const Context& context, cl_mem buffer, void* address) noexcept {
  try {
    runtime::run_call(context, {}, [&](runtime::Call& call) {
      call.enqueue("clEnqueueUnmapMemObject", [&](cl_command_queue queue, runtime::Order order) {
        return clEnqueueUnmapMemObject(queue, buffer, address, order.wait_count, order.wait_list,
                                       order.event);
      });
    }).wait();
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace

AnyMatrix::AnyMatrix(const Context& context, Type type, std::size_t rows, std::size_t cols,
                     Layout layout, std::size_t batch)
    : AnyMatrix(context, allocate_matrix(context, type, rows, cols, batch),
                View(nullptr, type, layout, rows, cols).batched(batch)) {}

AnyMatrix::AnyMatrix(const Context& context, std::shared_ptr<_cl_mem> memory, const View& shape)
    : View(View(memory, shape.type(), shape.layout(), shape.rows(), shape.cols())
               .batched(shape.batch())),
      context_(context),
      memory_(std::move(memory)) {}

std::shared_ptr<void> AnyMatrix::map_memory() const {
  if (empty()) return nullptr;
  void* address = nullptr;
  const Event mapped = runtime::run_call(context_, {}, [&](runtime::Call& call) {
    call.enqueue("clEnqueueMapBuffer", [&](cl_command_queue queue, runtime::Order order) {
      cl_int code = CL_SUCCESS;
      address = clEnqueueMapBuffer(queue, buffer(), CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                   element_count() * size_of(type()), order.wait_count,
                                   order.wait_list, order.event, &code);
      return code;
    });
  });
  std::shared_ptr<void> mapping(address, [context = context_, memory = memory_](void* start) {
    unmap(context, memory.get(), start);
  });
  mapped.wait();
  return mapping;
}

}  // namespace cltile
