// Solves with a triangular block, for columns that a work-group holds in its registers.
//
//   SPAN   the columns that a work-group owns
//   CHUNK  the rows that a work-item holds, of one column; a multiple of 4
#pragma once

#include "common/matrix.cl"
#include "elimination/gpu/runs.cl"
#include "elimination/state.cl"

#define CHUNKS (GROUP / SPAN)
#define MOST_ROWS (CHUNKS * CHUNK)

#define FOR_CHUNK(i) UNROLL for (int i = 0; i < CHUNK; ++i)

// Puts CHUNK columns of a lower triangle into local memory, negated but for the diagonal. That is
// L, or U with its rows and columns reversed. The identity pads it to `side` rows. Both triangles
// of a definite matrix have ones on the diagonal.
INLINE void load_strip(Matrix factors, bool upper, int side, int left, __local real4* strip) {
  for (int row = left + index_in_group(); row < side; row += GROUP) {
    element values[CHUNK];
    FOR_CHUNK(j) {
      const int i = upper ? side - 1 - row : row, k = upper ? side - 1 - left - j : left + j;
      const bool is_stored = max(i, k) < factors.rows && ((upper && !DEFINITE) || i != k);
      const element x = is_stored ? read(factors, i, k) : i == k ? one() : zero();
      values[j] = i == k ? x : negate(x);
    }
    store_run(strip + row * QUADS(CHUNK), CHUNK, values);
  }
}

// x plus the first `count` entries of a row of the strip, times those of `known`.
INLINE element add_products(element x, const __local real4* row, const element known[CHUNK],
                            int count, element* next_entry) {
  UNROLL for (int first = 0; first < CHUNK && first <= count; first += 4) {
    element four[4];
    load_four(row, first, four);
    UNROLL for (int j = 0; j < 4; ++j) {
      if (first + j < count) x = multiply_add(four[j], known[first + j], x);
      if (first + j == count) *next_entry = four[j];
    }
  }
  return x;
}

// Forward substitution, a chunk at a time. `own` is this work-item's chunk.
INLINE void substitute(Matrix factors, bool upper, int chunks, int own, bool wanted,
                       element values[CHUNK], __local real4* strip,
                       __local element (*solved)[SPAN]) {
  const int lane = index_in_group() % SPAN;
  int chunk = 0;
  do {
    const __local real4* own_rows =
        strip + (own + (PLANES > 4 ? zero_in_turn(chunk) : 0)) * CHUNK * QUADS(CHUNK);
    element diagonal;
    load_strip(factors, upper, chunks * CHUNK, chunk * CHUNK, strip);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (wanted && own == chunk) FOR_CHUNK(i) {
        const element x =
            add_products(values[i], own_rows + i * QUADS(CHUNK), values, i, &diagonal);
        solved[i][lane] = values[i] = multiply(x, diagonal);
      }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (wanted && own > chunk) {
      element known[CHUNK];
      FOR_CHUNK(j) known[j] = solved[j][lane];
      FOR_CHUNK(i)
      values[i] = add_products(values[i], own_rows + i * QUADS(CHUNK), known, CHUNK, &diagonal);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (++chunk < chunks);
}
