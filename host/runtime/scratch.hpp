// A context's scratch memory: one buffer, used as a stack.
//
// Calls run in order, so the next may reuse what the last has only enqueued work on. OpenCL keeps
// a released buffer alive until that work is done, so the buffer can be replaced at any time.
#pragma once

#include <functional>
#include <optional>

#include "host/plan/numbers.hpp"
#include "host/runtime/opencl.hpp"

namespace cltile::runtime {

class Scratch;

/// A region of scratch memory, held until the end of its scope. It is aligned for any vector.
class Lease {
 public:
  Lease(Scratch& scratch, plan::Count bytes);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  /// Null for a lease of no bytes.
  cl_mem buffer() const { return buffer_.get(); }
  plan::Count offset() const { return offset_; }

 private:
  Scratch& scratch_;
  plan::Count restore_;
  cl::Buffer buffer_;
  plan::Count offset_ = 0;
};

class Scratch {
 public:
  /// A `limit` of zero leaves the bound to the device.
  Scratch(cl::Context context, std::uint64_t max_allocation, std::uint64_t limit);

  plan::Count size() const { return stack_.size + annex_.size; }
  bool is_limited() const { return limit_ != 0; }
  void reserve(std::uint64_t bytes);
  void release();

  /// A second buffer, for CLBlast, which takes no offset into its scratch memory.
  cl_mem annex(plan::Count bytes);

  /// Runs `body` with leases that have no memory, then allocates all that they asked for.
  void reserve_for(const std::function<void()>& body);
  bool is_measuring() const { return measured_.has_value(); }

 private:
  friend class Lease;

  struct Block {
    cl::Buffer buffer;
    plan::Count size = 0;
  };
  struct Needs {
    plan::Count stack = 0;
    plan::Count annex = 0;
  };

  void provide(Needs needs);
  cl::Buffer allocate(plan::Count bytes) const;

  cl::Context context_;
  plan::Count max_allocation_;
  plan::Count limit_;
  Block stack_;
  Block annex_;
  plan::Count used_ = 0;
  std::optional<Needs> measured_;
};

}  // namespace cltile::runtime
