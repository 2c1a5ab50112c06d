// Shares a batch of matrices among work-items that do not cooperate.
#pragma once

#include "abi/abi.h"
#include "host/plan/launch.hpp"
#include "host/plan/shape.hpp"

namespace cltile::plan {

using abi::Sweep;

struct SweepPlan {
  Launch launch;
  Sweep sweep{};

  auto launches() const { return launch.launches(); }
};

struct SweepHints {
  Count width = 1;             ///< a share's rows are a multiple of this
  Count work_per_element = 1;  ///< in multiply-adds, or memory accesses
  Count max_rows = 4096;       ///< on a CPU: keeps what the columns of a share reuse in cache
  Count columns = 1;           ///< on a CPU: a share's columns are a multiple of this, or all
  bool deals_rows = false;     ///< on a GPU: the kernel can deal out the rows of a lone column
};

Count sweep_group_size(const Target& target);
/// The elements that a work-item moves at a time: a CPU's vector, or else 16 bytes.
Count sweep_width(const Target& target, Type type);

/// `kernel` has the group size that `sweep_group_size` gives.
SweepPlan plan_sweep(const Target& target, const KernelSpec& kernel, const Shape& shape,
                     const SweepHints& hints = {});

}  // namespace cltile::plan
