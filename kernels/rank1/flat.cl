// A += alpha·x·yᵀ on a CPU, where A has short columns with no gaps between them.
// Vectors run on across the ends of columns, so WIDTH columns are exactly a.rows vectors.
// A work-item owns a share of the sweep, with all of its rows.
//
//   MOST_ROWS  the longest columns that it takes
//
// The other -D options are those of common/element.cl.

#include "abi/rank1.h"
#include "common/gather.cl"
#include "common/sweep.cl"

#define STREAMS RANK1_STREAMS

// Each lane counts its column in fixed point. This is exact while WIDTH·MOST_ROWS² fits the
// fraction.
#define FRACTION_BITS 20

// Lane i of the result is lane `from[i]` of x.
INLINE element_v permute(element_v x, mask_v from) {
  Planes_v lanes = {x};
  UNROLL for (int p = 0; p < PLANES; ++p) {
    const real_v source = lanes.plane[p];
    real_v result;
    UNROLL for (int i = 0; i < WIDTH; ++i) result[i] = source[from[i]];
    lanes.plane[p] = result;
  }
  return lanes.whole;
}

// x, WIDTH times over.
INLINE void repeat(Matrix x, Planes_v values[MOST_ROWS]) {
  NO_UNROLL for (int row = 0; row < x.rows; ++row) {
    const element value = read(x, row, 0);
    UNROLL for (uint col = 0, at = row; col < WIDTH; ++col, at += x.rows) {
      set_lane(&values[at / WIDTH], at % WIDTH, value);
    }
  }
}

// Updates STREAMS runs of `length` columns side by side, which memory serves faster than one.
INLINE void update_streams(Matrix a, Matrix x, Matrix y, element alpha, int length) {
  Planes_v values[MOST_ROWS];
  repeat(x, values);
  const REAL_BITS per_row = (1 << FRACTION_BITS) / a.rows + 1;
  for (int col = 0; col < length; col += WIDTH, y.origin = address_of(y, WIDTH, 0)) {
    element_v factors[STREAMS];
    UNROLL for (int s = 0; s < STREAMS; ++s) {
      factors[s] = multiply_v(broadcast(alpha), gather_v(y, s * length, 0));
    }
    mask_v columns = lane_indices() * per_row;
    NO_UNROLL for (int v = 0; v < a.rows; ++v, a.origin += WIDTH * PARTS) {
      UNROLL for (int s = 0; s < STREAMS; ++s) {
        __global stored* target = address_of(a, 0, s * length);
        const element_v spread = permute(factors[s], columns >> FRACTION_BITS);
        store_v(target, multiply_add_v(values[v].whole, spread, load_v(target)));
      }
      columns += WIDTH * per_row;
    }
  }
}

// The updated part is always the whole.
KERNEL rank1_flat(RANK1_PARAMETERS) {
  const Share share = share_of(sweep, a_shape);
  const element factor = from_coefficient(alpha);
  const int cols = share.col_end - share.col, length = cols / (STREAMS * WIDTH) * WIDTH;
  for (int item = share.item; item < share.item_end; ++item) {
    const Matrix a = block(OPEN(a, item), 0, share.col, a_shape.rows, cols);
    const Matrix x = OPEN(x, item), y = block(OPEN(y, item), share.col, 0, cols, 1);
    update_streams(a, x, y, factor, length);
    NO_UNROLL for (int col = STREAMS * length; col < cols; ++col) {
      const element scaled = multiply(factor, read(y, col, 0));
      NO_UNROLL for (int row = 0; row < a.rows; ++row) {
        write(a, row, col, multiply_add(read(x, row, 0), scaled, read(a, row, col)));
      }
    }
  }
}
