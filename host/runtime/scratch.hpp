// A context's scratch memory: one buffer, used as a stack.
//
// Calls run in order, so the next may reuse what the last has only enqueued work on. OpenCL keeps
// a released buffer alive until that work is done, so the buffer can be replaced at any time.
#pragma once

#include "host/plan/numbers.hpp"
#include "host/runtime/opencl.hpp"

namespace cltile::runtime {

class Scratch {
 public:
  /// A region, held until the end of its scope. It is aligned for any vector.
  class Lease {
   public:
    Lease(Scratch& scratch, plan::Count bytes);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { scratch_.used_ = restore_; }

    /// Null for a lease of no bytes.
    cl_mem buffer() const { return buffer_.get(); }
    plan::Count offset() const { return offset_; }

   private:
    Scratch& scratch_;
    plan::Count restore_;
    cl::Buffer buffer_;
    plan::Count offset_ = 0;
  };

  /// A `limit` of zero leaves the bound to the device.
  Scratch(cl::Context context, plan::Count max_allocation, plan::Count limit)
      : context_(std::move(context)), max_allocation_(max_allocation), limit_(limit) {}

  plan::Count size() const { return size_; }
  void reserve(plan::Count bytes);
  void release();

 private:
  cl::Buffer allocate(plan::Count bytes) const;

  cl::Context context_;
  plan::Count max_allocation_;
  plan::Count limit_;
  cl::Buffer buffer_;
  plan::Count size_ = 0;
  plan::Count used_ = 0;
};

}  // namespace cltile::runtime
