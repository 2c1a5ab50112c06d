// A += alpha·x·yᵀ, on all of A or on one triangle, in one pass down its columns.
// A work-item owns a share of the sweep. The -D options are those of common/element.cl.

#include "common/aligned.cl"
#include "common/gather.cl"
#include "common/prefetch.cl"
#include "common/sweep.cl"

// Mirrors plan::Region.
enum { WHOLE, UPPER, LOWER };

// The columns that share each vector of x, and stream from memory side by side.
#define COLUMNS 4
#define FOR_COLUMNS(j, columns) UNROLL for (int j = 0; j < COLUMNS; ++j) if (j < (columns))

// Few enough matrices to stay in cache while their columns take turns.
#define RUN 16

// The first of `count` consecutive updates of the batch, and the steps to the next.
typedef struct {
  Matrix a, x, y;
  element alpha;
  int count;
  long a_step, x_step, y_step;
} Run;

// Updates `count` vectors of each column. Loads come before stores, to be in flight together.
INLINE void update_vectors(Matrix a, Matrix x, const element factors[COLUMNS], int count,
                           int columns, bool aligned) {
  a.row_step = 1;
  NO_UNROLL for (; count > 0; --count) {
    const element_v vector = conjugate_if_v(x.conjugate, load_apart_v(x.origin, x.row_step, WIDTH));
    if (columns == 1) prefetch_line(a.origin + 1024 / sizeof(stored));
    element_v old[COLUMNS];
    FOR_COLUMNS(j, columns) {
      old[j] = aligned ? load_aligned_v(address_of(a, 0, j)) : load_v(address_of(a, 0, j));
    }
    FOR_COLUMNS(j, columns) {
      const element_v sum = multiply_add_v(vector, broadcast(factors[j]), old[j]);
      aligned ? store_aligned_v(address_of(a, 0, j), sum) : store_v(address_of(a, 0, j), sum);
    }
    a.origin = address_of(a, WIDTH, 0);
    x.origin = address_of(x, WIDTH, 0);
  }
}

// Updates the first `columns` columns of `a`, which must be a constant.
INLINE void update_columns(Matrix a, Matrix x, Matrix y, element alpha, int columns) {
  element factors[COLUMNS];
  FOR_COLUMNS(j, columns) factors[j] = multiply(alpha, read(y, j, 0));
  const int vectors = WIDTH > 1 && a.row_step == 1 ? (uint)a.rows / WIDTH : 0;
  if (GROUP > 1 && CASTS_TO_VECTORS && is_aligned(a.origin, a.col_step)) {
    update_vectors(a, x, factors, vectors, columns, true);
  } else {
    update_vectors(a, x, factors, vectors, columns, false);
  }
  a.origin = address_of(a, vectors * WIDTH, 0);
  x.origin = address_of(x, vectors * WIDTH, 0);
  NO_UNROLL for (int row = vectors * WIDTH; row < a.rows; ++row) {
    const element value = read(x, 0, 0);
    FOR_COLUMNS(j, columns)
    write(a, 0, j, multiply_add(value, factors[j], load(address_of(a, 0, j))));
    a.origin = address_of(a, 1, 0);
    x.origin = address_of(x, 1, 0);
  }
}

INLINE void update_block(Run run, int row, int row_end, int col, int columns) {
  if (row >= row_end) return;
  Matrix a = block(run.a, row, col, row_end - row, columns);
  Matrix x = block(run.x, row, 0, row_end - row, 1), y = block(run.y, col, 0, columns, 1);
  NO_UNROLL for (int i = 0; i < run.count; ++i) {
    update_columns(a, x, y, run.alpha, columns);
    a.origin += run.a_step * PARTS;
    x.origin += run.x_step * PARTS;
    y.origin += run.y_step * PARTS;
  }
}

INLINE void make_diagonal_real(Run run, int col) {
  NO_UNROLL for (int i = 0; i < run.count; ++i, run.a.origin += run.a_step * PARTS) {
    write(run.a, col, col, from_part(real_part(read(run.a, col, col))));
  }
}

// The first row, and the end of the rows, that the share has of one column.
INLINE int first_row(int region, Share share, int col) {
  return region == LOWER ? clamp(col, share.row, share.row_end) : share.row;
}
INLINE int end_row(int region, Share share, int col) {
  return region == UPPER ? clamp(col + 1, share.row, share.row_end) : share.row_end;
}

KERNEL rank1_update(INPUT(x), INPUT(y), OUTPUT(a), coefficient alpha, int region, int real_diagonal,
                    Sweep sweep) {
  const Share share = share_of(sweep, a_shape);
  for (int item = share.item; item < share.item_end; item += RUN) {
    const Run run = {OPEN(a, item),
                     OPEN(x, item),
                     OPEN(y, item),
                     from_coefficient(alpha),
                     min(RUN, share.item_end - item),
                     a_shape.batch_step,
                     x_shape.batch_step,
                     y_shape.batch_step};
    for (int col = share.col; col < share.col_end; col += COLUMNS) {
      // The rows that all the columns have go together, and the rest column by column.
      const int end = min(col + COLUMNS, share.col_end);
      const bool together = end - col == COLUMNS;
      const int top = first_row(region, share, end - 1), bottom = end_row(region, share, col);
      if (together) update_block(run, top, bottom, col, COLUMNS);
      if (together && region == WHOLE) continue;
      for (int j = col; j < end; ++j) {
        update_block(run, together && region == UPPER ? bottom : first_row(region, share, j),
                     together && region == LOWER ? top : end_row(region, share, j), j, 1);
        if (COMPLEX && real_diagonal && share.row <= j && j < share.row_end)
          make_diagonal_real(run, j);
      }
    }
  }
}
