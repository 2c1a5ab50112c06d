// Buffers that a test fills and reads with plain OpenCL calls.
#pragma once

#include <memory>
#include <vector>

#include "tests/support/device_matrix.hpp"

namespace cltile::test {

template <class T>
class RawBuffer {
 public:
  explicit RawBuffer(std::vector<T> values, cl_mem_flags flags = CL_MEM_READ_WRITE,
                     const Context& context = shared_context())
      : context_(context),
        size_(values.size()),
        memory_(clCreateBuffer(context.opencl_context(), flags | CL_MEM_COPY_HOST_PTR,
                               size_ * sizeof(T), values.data(), nullptr),
                clReleaseMemObject) {}

  cl_mem get() const { return memory_.get(); }

  /// Waits for the queue.
  std::vector<T> read() const {
    std::vector<T> values(size_);
    context_.finish();
    EXPECT_EQ(clEnqueueReadBuffer(context_.queue(), get(), CL_TRUE, 0, size_ * sizeof(T),
                                  values.data(), 0, nullptr, nullptr),
              CL_SUCCESS);
    return values;
  }

 private:
  Context context_;
  std::size_t size_;
  std::shared_ptr<_cl_mem> memory_;
};

/// 1, 2, 3 and so on.
template <class T>
std::vector<T> counting(std::size_t count) {
  std::vector<T> values;
  while (values.size() < count) values.emplace_back(static_cast<float>(values.size() + 1));
  return values;
}

}  // namespace cltile::test
