// gemm on GPUs for a C of a few columns or a few rows, where reading the large operand once, in the
// order that it lies in memory, is the whole cost. A thin side along the rows is transposed here.
//
// A work-item owns COLUMNS sums of one row, over its share of the steps of k. Those that share a
// row add their sums in local memory, always in the same order. A tile's longer side is a power of
// two, at most GROUP.
//
//   COLUMNS  the thin side of a tile
//
// VECTORS and WIDTH are 1, and the rest is as in common/element.cl.

#include "gemm/gpu_tile.cl"

// How a group's work-items lie over its rows and over k. Neighbours read neighbouring elements.
typedef struct {
  int row, lane, lanes, lane_pitch;
} Seat;

INLINE Seat seat_for(Matrix large, int rows) {
  const uint index = index_in_group(), lanes = GROUP / rows;
  const Seat along_k = {index / lanes, index % lanes, lanes, 1};
  const Seat along_rows = {index % rows, index / rows, lanes, rows};
  return abs(large.col_step) < abs(large.row_step) ? along_k : along_rows;
}

// Rows and columns past the edges repeat the last, and are dropped when C is written.
INLINE void sum_products(Matrix large, Matrix thin, int row, int col, Seat seat,
                         element sums[COLUMNS]) {
  const __global stored* x = address_of(large, min(row, large.rows - 1), seat.lane);
  const __global stored* y[COLUMNS];
  UNROLL for (int j = 0; j < COLUMNS; ++j) {
    y[j] = address_of(thin, seat.lane, min(col + j, thin.cols - 1));
    sums[j] = zero();
  }
  const long x_step = seat.lanes * large.col_step * PARTS;
  const long y_step = seat.lanes * thin.row_step * PARTS;
  const int steps = divide_up(large.cols - seat.lane, seat.lanes);
  long x_offset = 0, y_offset = 0;
#pragma unroll 4
  for (int step = 0; step < steps; ++step, x_offset += x_step, y_offset += y_step) {
    const element factor = conjugate_if(large.conjugate, load(x + x_offset));
    UNROLL for (int j = 0; j < COLUMNS; ++j) {
      sums[j] = multiply_add(factor, conjugate_if(thin.conjugate, load(y[j] + y_offset)), sums[j]);
    }
  }
}

KERNEL gemm_local_thin(GEMM_PARAMETERS) {
  __local element shared[COLUMNS][GROUP];

  const Place place = place_of_group(c_shape, cut, cut.tile_rows, cut.tile_cols);
  const Product product = OPEN_PRODUCT(place.product);
  const bool flipped = c_shape.rows < c_shape.cols;
  const Matrix large = flipped ? transposed(product.b) : product.a;
  const Matrix thin = flipped ? transposed(product.a) : product.b;
  const Seat seat = seat_for(large, flipped ? cut.tile_cols : cut.tile_rows);
  const int row = (flipped ? place.col : place.row) + seat.row;
  const int col = flipped ? place.row : place.col;

  element sums[COLUMNS];
  sum_products(large, thin, row, col, seat, sums);

  const int index = index_in_group();
  UNROLL for (int j = 0; j < COLUMNS; ++j) shared[j][index] = sums[j];
  for (int reach = seat.lanes / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (seat.lane < reach) {
      UNROLL for (int j = 0; j < COLUMNS; ++j) {
        shared[j][index] = add(shared[j][index], shared[j][index + reach * seat.lane_pitch]);
      }
    }
  }
  if (seat.lane > 0 || row >= large.rows) return;
  NO_UNROLL for (int j = 0; j < min(COLUMNS, thin.cols - col); ++j) {
    finish_in_part(&product, flipped ? col + j : row, flipped ? row : col + j, shared[j][index]);
  }
}
