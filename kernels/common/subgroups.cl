// Kernels for Intel's sub-groups.
//
//   SUBGROUP   the lanes: 8 or 16
//   REGISTERS  256 where a thread has that many, and a core holds half as many threads
#pragma once

#include "common/macros.cl"

#pragma OPENCL EXTENSION cl_intel_subgroups : enable

#define SUBGROUP_KERNEL __attribute__((intel_reqd_sub_group_size(SUBGROUP))) KERNEL

// The shuffle tells the compiler that every lane has the same index, and so the same addresses.
INLINE uint subgroup_index(void) { return intel_sub_group_shuffle(get_sub_group_id(), 0); }
