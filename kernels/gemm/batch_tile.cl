// One register tile of batch.cl, from operands that are read in place.
//
// Nothing is padded. A tile's last vector, or the second half of a low tile's only one, starts
// early instead. So some elements are computed twice, with equal results.
#pragma once

#include "common/epilogue.cl"

#define MOST_VECTORS (LOW ? 1 : 4)
#define MOST_COLUMNS 8

// All three are constants wherever a tile is multiplied.
typedef struct {
  int vectors, columns;
  bool in_halves;
} TileSize;

#define FOR_SUMS(i, j, size)                    \
  UNROLL for (int j = 0; j < MOST_COLUMNS; ++j) \
      UNROLL for (int i = 0; i < MOST_VECTORS; ++i) if (i < size.vectors && j < size.columns)

// Addresses and steps count bytes.
typedef const __global char* Address;
#define AT(type, address, bytes) ((__global type*)((address) + (bytes)))

typedef struct {
  long a_column, b_row, b_column, b_three_columns, c_column;
  int depth;
} Steps;

// Hides a value's origin. LLVM would otherwise find B's columns by one slow chain of additions, or
// keep a pointer to each and run out of registers.
#if NATIVE_CPU
#define HIDE(x) __asm__("" : "+r"(x))
#else
#define HIDE(x)
#endif

#define HALF_OF_2
#define HALF_OF_4 2
#define HALF_OF_8 4
#define HALF_OF_16 8
typedef struct __attribute__((packed, may_alias)) {
  JOIN(REAL, JOIN(HALF_OF_, WIDTH)) value;
} HalfVector;

INLINE long start_of(int vector, TileSize size, long last_start) {
  return vector > 0 && vector == size.vectors - 1 ? last_start : vector * sizeof(real_v);
}

INLINE real_v load_rows(Address column, int vector, TileSize size, long last_start) {
  if (!size.in_halves) return load_v(AT(real, column, start_of(vector, size, last_start)));
  return (real_v)(AT(HalfVector, column, 0)->value, AT(HalfVector, column, last_start)->value);
}

INLINE void store_rows(Address column, int vector, TileSize size, long last_start, real_v x) {
  if (size.in_halves) {
    AT(HalfVector, column, 0)->value = x.lo;
    AT(HalfVector, column, last_start)->value = x.hi;
  } else {
    store_v(AT(real, column, start_of(vector, size, last_start)), x);
  }
}

// Without an epilogue, C takes the plain sums.
INLINE void multiply_tile(Address a, Address b, Address c, Steps steps, long last_start,
                          TileSize size, const Epilogue* epilogue) {
  real_v sums[MOST_COLUMNS][MOST_VECTORS];
  FOR_SUMS(i, j, size) sums[j][i] = 0;
  HIDE(steps.b_column);
  Address b_fifth = b + 4 * steps.b_column;
  NO_UNROLL do {
    HIDE(a);
    HIDE(b);
    HIDE(steps.b_column);
    if (size.columns > 4) HIDE(b_fifth);
    // The shorter side of the tile stays in registers, while the longer one passes through one.
    FOR_SUMS(vector, nth, size) {
      const int at = nth * size.vectors + vector;
      const bool is_tall = size.vectors > size.columns;
      const int i = is_tall ? at / size.columns : at % size.vectors;
      const int j = is_tall ? at % size.columns : at / size.vectors;
      const long column = j % 4 == 3 ? steps.b_three_columns : j % 4 * steps.b_column;
      const real_v factor = broadcast(*AT(real, j < 4 ? b : b_fifth, column));
      sums[j][i] = multiply_add_v(load_rows(a, i, size, last_start), factor, sums[j][i]);
    }
    a += steps.a_column;
    b += steps.b_row;
    b_fifth += steps.b_row;
  }
  while (--steps.depth != 0)
    ;

  if (epilogue) {  // vectors overlap, so every old one is read before the first store
    Address column = c;
    FOR_SUMS(i, j, size) {
      HIDE(column);
      const real_v old = epilogue->reads_old ? load_rows(column, i, size, last_start) : zero_v();
      sums[j][i] = blend_v(epilogue, sums[j][i], old);
      if (i == size.vectors - 1) column += steps.c_column;
    }
  }
  FOR_SUMS(i, j, size) {
    HIDE(c);
    store_rows(c, i, size, last_start, sums[j][i]);
    if (i == size.vectors - 1) c += steps.c_column;
  }
}
