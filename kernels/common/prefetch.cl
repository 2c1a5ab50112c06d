// Asks a CPU for memory ahead of its use. The addresses need not be valid.
#pragma once

#include "common/macros.cl"

#define CACHE_LINE 64

// OpenCL's own prefetch() does nothing in PoCL, and must stay inside a buffer.
INLINE void prefetch_bytes(const __global void* address, int bytes) {
#if NATIVE_CPU
  for (int i = 0; i < bytes; i += CACHE_LINE) {
    __builtin_prefetch((const __global char*)address + i, 0, 2);
  }
#endif
}

// One line, which is needed soon.
INLINE void prefetch_line(const __global void* address) {
#if NATIVE_CPU
  __builtin_prefetch(address);
#endif
}

// A range to fetch bit by bit, between pieces of other work.
typedef struct {
  const __global char* next;
  int share;
} Prefetch;

INLINE Prefetch prefetch_in_shares(const __global void* address, int bytes, int shares) {
  return (Prefetch){address, divide_up(bytes, shares * CACHE_LINE) * CACHE_LINE};
}

INLINE void prefetch_share(Prefetch* range) {
  prefetch_bytes(range->next, range->share);
  range->next += range->share;
}
