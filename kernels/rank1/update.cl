// A += alpha·x·yᵀ, on all of A or on one triangle, in one pass down its columns.
// A work-item owns a share of the sweep. The -D options are those of common/element.cl.

#include "abi/rank1.h"
#include "common/aligned.cl"
#include "common/coverage.cl"
#include "common/gather.cl"
#include "common/prefetch.cl"
#include "common/sweep.cl"

// The columns that share each vector of x, and stream from memory side by side.
#define COLUMNS RANK1_STREAMS
#define FOR_COLUMNS(j, columns) UNROLL for (int j = 0; j < COLUMNS; ++j) if (j < (columns))

// Matrices of up to TINY elements go in runs, which share the address arithmetic.
#define TINY 128
#define RUN 16

// The first of `count` consecutive updates of the batch, and the steps to the next.
typedef struct {
  Matrix a, x, y;
  element alpha;
  int count;
  long a_step, x_step, y_step;
} Run;

// Short columns end before a CPU has learnt to fetch them ahead.
INLINE bool has_short_columns(Matrix a) { return a.col_step * PARTS * sizeof(stored) <= 4096; }

INLINE long prefetch_distance(Matrix a) {
  return has_short_columns(a) ? 2 * COLUMNS * a.col_step * PARTS : 512 / sizeof(stored);
}

// Updates `count` vectors of each column. Loads come before stores, to be in flight together.
// It is a macro because LLVM would merge the two kinds of access in a function, keeping the weaker.
#define UPDATE_VECTORS(name, load_vector, store_vector)                                           \
  INLINE void name(Matrix a, Matrix x, const element factors[COLUMNS], int count, int columns) {  \
    const long ahead = prefetch_distance(a);                                                      \
    NO_UNROLL for (; count > 0; --count) {                                                        \
      const element_v vector =                                                                    \
          conjugate_if_v(x.conjugate, load_apart_v(x.origin, x.row_step, WIDTH));                 \
      FOR_COLUMNS(j, columns) prefetch_line(address_of(a, 0, j) + ahead);                         \
      element_v old[COLUMNS];                                                                     \
      FOR_COLUMNS(j, columns) old[j] = load_vector(address_of(a, 0, j));                          \
      FOR_COLUMNS(j, columns) {                                                                   \
        store_vector(address_of(a, 0, j), multiply_add_v(vector, broadcast(factors[j]), old[j])); \
      }                                                                                           \
      a.origin += WIDTH * PARTS;                                                                  \
      x.origin = address_of(x, WIDTH, 0);                                                         \
    }                                                                                             \
  }
UPDATE_VECTORS(update_vectors, load_v, store_v)
UPDATE_VECTORS(update_aligned_vectors, load_aligned_v, store_aligned_v)

// The last vector ends with the column, and so repeats some rows of the one before it. It is read
// before that one is written, so both give those rows the same values.
INLINE void update_ragged_columns(Matrix a, Matrix x, const element factors[COLUMNS], int vectors,
                                  int columns) {
  const int last = a.rows - WIDTH;
  const element_v vector = gather_v(x, last, 0);
  element_v ends[COLUMNS];
  FOR_COLUMNS(j, columns) {
    ends[j] = multiply_add_v(vector, broadcast(factors[j]), load_v(address_of(a, last, j)));
  }
  update_vectors(a, x, factors, vectors, columns);
  FOR_COLUMNS(j, columns) store_v(address_of(a, last, j), ends[j]);
}

// Updates the first `columns` columns of `a`, which must be a constant.
INLINE void update_columns(Matrix a, Matrix x, Matrix y, element alpha, int columns) {
  element factors[COLUMNS];
  FOR_COLUMNS(j, columns) factors[j] = multiply(alpha, read(y, j, 0));
  const int vectors = WIDTH > 1 && a.row_step == 1 ? (uint)a.rows / WIDTH : 0;
  if (GROUP == 1 && vectors > 0 && vectors * WIDTH < a.rows) {
    update_ragged_columns(a, x, factors, vectors, columns);
    return;
  }
  if (GROUP > 1 && CASTS_TO_VECTORS && is_aligned(a.origin, a.col_step)) {
    update_aligned_vectors(a, x, factors, vectors, columns);
  } else {
    update_vectors(a, x, factors, vectors, columns);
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

// Takes `columns` columns, `spacing` apart.
INLINE void update_block(Run run, int row, int row_end, int col, int columns, int spacing) {
  if (row >= row_end) return;
  Matrix a = block(run.a, row, col, row_end - row, columns);
  Matrix x = block(run.x, row, 0, row_end - row, 1), y = block(run.y, col, 0, columns, 1);
  a.col_step *= spacing;
  y.row_step *= spacing;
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
INLINE int first_row(Region region, Share share, int col) {
  return first_row_in(region, col, share.row, share.row_end);
}
INLINE int end_row(Region region, Share share, int col) {
  return end_row_in(region, col, share.row, share.row_end);
}

INLINE void update_share(Run run, Share share, Region region, bool real_diagonal) {
  // First the rows that a group of columns has in common. Among many short columns, a group
  // spreads out, so that each of its columns goes on in memory where the last group's ended.
  const int groups = (share.col_end - share.col) / COLUMNS, rest = share.col + groups * COLUMNS;
  const bool spreads = region == whole && groups >= 32 && has_short_columns(run.a);
  for (int group = 0; group < groups; ++group) {
    const int col = share.col + (spreads ? group : group * COLUMNS);
    update_block(run, first_row(region, share, col + COLUMNS - 1), end_row(region, share, col), col,
                 COLUMNS, spreads ? groups : 1);
  }
  // Then the corners by the diagonal, and the columns that made no group.
  for (int col = region == whole ? rest : share.col; col < share.col_end; ++col) {
    const int first = col - (col - share.col) % COLUMNS;
    const int row = col < rest && region == upper ? end_row(region, share, first)
                                                  : first_row(region, share, col);
    const int row_end = col < rest && region == lower
                            ? first_row(region, share, first + COLUMNS - 1)
                            : end_row(region, share, col);
    update_block(run, row, row_end, col, 1, 1);
    if (COMPLEX && real_diagonal && share.row <= col && col < share.row_end)
      make_diagonal_real(run, col);
  }
}

KERNEL rank1_update(RANK1_PARAMETERS) {
  const Share share = share_of(sweep, a_shape);
  // Read before the loop, or Mesa warns of an argument that is loaded inside a branch.
  const Region region = updated.region;
  const bool real_diagonal = updated.real_diagonal;
  const int most = (long)a_shape.rows * a_shape.cols <= TINY ? RUN : 1;
  for (int item = share.item; item < share.item_end; item += most) {
    const Run run = {OPEN(a, item),
                     OPEN(x, item),
                     OPEN(y, item),
                     from_coefficient(alpha),
                     min(most, share.item_end - item),
                     a_shape.batch_step,
                     x_shape.batch_step,
                     y_shape.batch_step};
    update_share(run, share, region, real_diagonal);
  }
}
