// Spellings that every kernel uses.
//
//   GROUP           the work-items in a work-group. Every launch is one-dimensional.
//   SIMD            if defined, the lanes that an Intel GPU must compile for
//   UNSTATED_GROUP  if defined, the compiler is not told GROUP, though each launch has that size
#pragma once

#include "abi/abi.h"

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

// Clang is compiling for a CPU, so its own built-in functions and attributes serve.
#if defined(__x86_64__) || defined(__aarch64__)
#define NATIVE_CPU 1
#else
#define NATIVE_CPU 0
#endif

#define INLINE static inline __attribute__((always_inline))
// For a CPU's hot loops. They get all the registers, and PoCL builds them once, not three times.
#define OUTLINE static __attribute__((noinline))
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

#ifdef SIMD
#define REQUIRED_SIMD __attribute__((intel_reqd_sub_group_size(SIMD)))
#else
#define REQUIRED_SIMD
#endif
#ifdef UNSTATED_GROUP
#define REQUIRED_GROUP
#else
#define REQUIRED_GROUP __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#endif
#define KERNEL __kernel REQUIRED_SIMD REQUIRED_GROUP void

// Unlike get_group_id, this counts on across the launches that a long job is cut into.
// Unlike get_global_id, it lets a GPU's compiler keep one copy for the whole group.
INLINE uint group_index(void) { return (uint)(get_group_id(0) + get_global_offset(0) / GROUP); }
INLINE int index_in_group(void) { return GROUP == 1 ? 0 : (int)get_local_id(0); }

// Unsigned, because the sum can pass 2³¹.
INLINE int divide_up(int count, int size) { return ((uint)count + size - 1) / (uint)size; }

#define STATIC_ASSERT(name, condition) typedef char name[(condition) ? 1 : -1]

// The memory of a SCRATCH parameter.
#define OPEN_SCRATCH(type, name) ((__global type*)(name##_buffer + name##_offset))
