// C = alpha·A + beta·B, on all of C or on one triangle, in one pass down its columns. An input with
// a step of zero repeats, and one may be C itself. With a beta of zero B is not read, and with an
// alpha of zero neither is A.
//
// A work-item owns a share of the sweep. The -D options are those of common/element.cl.

#include "abi/add.h"
#include "common/coverage.cl"
#include "common/epilogue.cl"
#include "common/gather.cl"
#include "common/prefetch.cl"
#include "common/sweep.cl"

typedef struct {
  Matrix a, b, c;
  Epilogue epilogue;
  bool reads_a, streams;
} Sum;

INLINE element_v term_v(Matrix m, int row, int col) {
  if (m.row_step == 0) return broadcast(read(m, 0, col));
  // For later columns. Asking for what lies straight ahead would only hinder the CPU's own
  // fetching.
  if (m.row_step != 1) prefetch_line(address_of(m, row, col) + 2048 / sizeof(stored));
  return conjugate_if_v(m.conjugate, load_apart_v(address_of(m, row, col), m.row_step, WIDTH));
}

INLINE void add_element(const Sum* sum, int row, int col, bool is_real) {
  element a = sum->reads_a ? read(sum->a, row, col) : zero();
  element b = sum->epilogue.reads_old ? read(sum->b, row, col) : zero();
  if (is_real) {
    a = from_part(real_part(a));
    b = from_part(real_part(b));
  }
  const element c = blend(&sum->epilogue, a, b);
  write(sum->c, row, col, is_real ? from_part(real_part(c)) : c);
}

// An ordinary store first reads its cache line, which is a quarter of a large sum's traffic.
#if defined(__x86_64__) && WIDTH > 1 && PRECISION != 16 && !EMULATED && !COMPLEX
#define CAN_STREAM 1
#define stream_v(address, x) __builtin_nontemporal_store(x, (__global real_v*)(address))
#define end_streaming() __builtin_ia32_sfence()
#else
#define CAN_STREAM 0
#define stream_v store_v
#define end_streaming()
#endif

INLINE element_v sum_v(const Sum* sum, int row, int col) {
  const element_v a = sum->reads_a ? term_v(sum->a, row, col) : zero_v();
  const element_v b = sum->epilogue.reads_old ? term_v(sum->b, row, col) : zero_v();
  return blend_v(&sum->epilogue, a, b);
}

INLINE void add_rows(const Sum* sum, int row, int end, int col) {
  if (CAN_STREAM && sum->streams) {
    NO_UNROLL for (; row < end && (size_t)address_of(sum->c, row, col) % CACHE_LINE != 0; ++row) {
      add_element(sum, row, col, false);
    }
    // Two halves side by side keep more lines on their way from memory.
    const int line = max(CACHE_LINE / (int)sizeof(stored), WIDTH);
    const int length = (end - row) / (2 * line) * line;
    NO_UNROLL for (int top = row; top < row + length; top += line) {
      UNROLL for (int i = 0; i < 2 * line; i += WIDTH) {
        const int at = top + i / line * length + i % line;
        stream_v(address_of(sum->c, at, col), sum_v(sum, at, col));
      }
    }
    row += 2 * length;
  }
  if (WIDTH > 1 && sum->c.row_step == 1) {
    NO_UNROLL for (; row + WIDTH <= end; row += WIDTH) {
      store_v(address_of(sum->c, row, col), sum_v(sum, row, col));
    }
  }
  NO_UNROLL for (; row < end; ++row) add_element(sum, row, col, false);
}

// The usual sum gets loops of its own, in which these fields are constants.
INLINE void add_column(Sum sum, int row, int end, int col) {
  const bool is_dense = sum.a.row_step == 1 && sum.b.row_step == 1 && sum.c.row_step == 1;
  if (CAN_STREAM && is_dense && sum.reads_a && sum.epilogue.reads_old) {
    sum.reads_a = sum.epilogue.reads_old = true;
    sum.a.row_step = sum.b.row_step = sum.c.row_step = 1;
    add_rows(&sum, row, end, col);
    return;
  }
  add_rows(&sum, row, end, col);
}

KERNEL add_matrices(ADD_PARAMETERS) {
  const Share share = share_of(sweep, c_shape);
  const Epilogue epilogue = open_epilogue(alpha, beta);
  for (int item = share.item; item < share.item_end; ++item) {
    const Sum sum = {
        OPEN(a, item), OPEN(b, item), OPEN(c, item), epilogue, !is_zero(epilogue.alpha), streams};
    for (int col = share.col; col < share.col_end; ++col) {
      int row = first_row_in(coverage.region, col, share.row, share.row_end);
      int end = end_row_in(coverage.region, col, share.row, share.row_end);
      if (COMPLEX && coverage.real_diagonal && row <= col && col < end) {
        add_element(&sum, col, col, true);
        row += coverage.region == lower;
        end -= coverage.region == upper;
      }
      add_column(sum, row, end, col);
    }
  }
  if (streams) end_streaming();
}
