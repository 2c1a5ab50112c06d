// Hints for kernels that run on CPUs.
#pragma once

// For a function with hot loops. Compiled on its own, it has all the registers to itself, and
// PoCL builds it once instead of once for each of a kernel's entry points.
#define OUTLINE static __attribute__((noinline))

// OpenCL's own prefetch does nothing on PoCL. The address need not be valid.
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(address) __builtin_prefetch((const void*)(size_t)(address))
#else
#define PREFETCH(address)
#endif
