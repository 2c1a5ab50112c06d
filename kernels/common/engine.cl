// The matrix engine of Intel's GPUs (XMX). One instruction, DPAS, multiplies SUBGROUP rows of A by
// 8 columns of B over 16 steps of k. It takes halves and adds to floats.
//
// The extension cl_intel_subgroup_matrix_multiply_accumulate gives each lane a column of the
// result. So it gets Bᵀ·Aᵀ, which leaves each lane a row of C. SUBGROUP is the device's smallest.
#pragma once

#include "common/subgroups.cl"

#define SLICE 16  // the steps of k in one instruction
#define OCTET 8   // its columns

typedef int8 SliceOfA;  // a lane's row, two steps to a word
#if SUBGROUP == 8
typedef int8 SliceOfB;  // two steps of each column: the lane's index times two, and the next
#else
typedef short8 SliceOfB;  // one step of each column: the lane's index
#endif

// Plain Clang, which makes SPIR-V bundles, has no header for these extensions. The driver links
// them.
#define BUILT_IN __attribute__((overloadable, convergent))
#ifndef cl_intel_subgroup_matrix_multiply_accumulate
BUILT_IN float8 intel_sub_group_f16_f16_matrix_mad_k16(SliceOfB, SliceOfA, float8);
#endif
#ifndef cl_intel_subgroup_local_block_io
BUILT_IN uint8 intel_sub_group_block_read8(const __local uint*);
BUILT_IN ushort8 intel_sub_group_block_read_us8(const __local ushort*);
#endif
#ifndef cl_intel_subgroup_2d_block_io
#define SURFACE_AND_PLACE __global void*, int, int, int, int2
BUILT_IN void intel_sub_group_2d_block_prefetch_16b_8r16x2c(SURFACE_AND_PLACE);
BUILT_IN void intel_sub_group_2d_block_read_16b_32r16x2c(SURFACE_AND_PLACE, ushort*);
BUILT_IN void intel_sub_group_2d_block_read_transform_16b_32r16x2c(SURFACE_AND_PLACE, uint*);
BUILT_IN void intel_sub_group_2d_block_read_transpose_32b_16r8x1c(SURFACE_AND_PLACE, uint*);
#endif

INLINE float8 multiply_slices(SliceOfA a, SliceOfB b, float8 sums) {
  return intel_sub_group_f16_f16_matrix_mad_k16(b, a, sums);
}
