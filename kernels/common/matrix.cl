// Reading and writing one matrix, whatever its strides, conjugation and edges.
// A vector holds WIDTH consecutive rows of one column.
#pragma once

#include "common/element.cl"
#include "common/shape.cl"

typedef struct {
  __global stored* origin;
  long row_step, col_step;
  int rows, cols, conjugate;
} Matrix;

// One matrix of an INPUT or OUTPUT parameter.
#define OPEN(name, item) open_matrix((__global stored*)name##_buffer, name##_shape, item)

INLINE Matrix open_matrix(__global stored* buffer, Shape shape, int item) {
  const Matrix matrix = {buffer + position(shape, item, 0, 0) * PARTS,
                         shape.row_step,
                         shape.col_step,
                         shape.rows,
                         shape.cols,
                         shape.conjugate};
  return matrix;
}

INLINE __global stored* address_of(Matrix m, int row, int col) {
  return m.origin + (row * m.row_step + col * m.col_step) * PARTS;
}

INLINE Matrix transposed(Matrix m) {
  const Matrix flipped = {m.origin, m.col_step, m.row_step, m.cols, m.rows, m.conjugate};
  return flipped;
}

// The part of a rows × cols block that lies inside the matrix.
INLINE Matrix block(Matrix m, int row, int col, int rows, int cols) {
  m.origin = address_of(m, row, col);
  m.rows = min(rows, m.rows - row);
  m.cols = min(cols, m.cols - col);
  return m;
}

INLINE element read(Matrix m, int row, int col) {
  return conjugate_if(m.conjugate, load(address_of(m, row, col)));
}

INLINE void write(Matrix m, int row, int col, element x) { store(address_of(m, row, col), x); }

// Whether this many rows lie side by side in memory and inside the matrix.
INLINE bool is_whole(Matrix m, int row, int rows) {
  return (WIDTH == 1 || m.row_step == 1) && row + rows <= m.rows;
}

INLINE element_v read_whole_v(Matrix m, int row, int col) {
  return conjugate_if_v(m.conjugate, load_v(address_of(m, row, col)));
}

// Rows past the edge read as zero.
INLINE element_v read_v(Matrix m, int row, int col) {
  if (is_whole(m, row, WIDTH)) return read_whole_v(m, row, col);
  Planes_v lanes = {zero_v()};
  const int count = min(WIDTH, m.rows - row);
  NO_UNROLL for (int i = 0; i < count; ++i) set_lane(&lanes, i, load(address_of(m, row + i, col)));
  return conjugate_if_v(m.conjugate, lanes.whole);
}

// Rows past the edge are dropped.
INLINE void write_v(Matrix m, int row, int col, element_v x) {
  if (is_whole(m, row, WIDTH)) {
    store_v(address_of(m, row, col), x);
    return;
  }
  const Planes_v lanes = {x};
  const int count = min(WIDTH, m.rows - row);
  NO_UNROLL for (int i = 0; i < count; ++i) write(m, row + i, col, get_lane(&lanes, i));
}

// A WIDTH × WIDTH tile as a vector per column, at full speed in either layout. Zero past the edges.
INLINE void read_tile(Matrix m, int row, int col, element_v tile[WIDTH]) {
  const bool inside = row + WIDTH <= m.rows && col + WIDTH <= m.cols;
  if (inside && m.row_step == 1) {
    UNROLL for (int j = 0; j < WIDTH; ++j) tile[j] = read_whole_v(m, row, col + j);
  } else if (inside && m.col_step == 1) {
    UNROLL for (int i = 0; i < WIDTH; ++i) tile[i] = read_whole_v(transposed(m), col, row + i);
    transpose_tile(tile);
  } else {
    element_v edge[WIDTH];  // apart from `tile`, which can then stay in registers
    NO_UNROLL for (int j = 0; j < WIDTH; ++j) {
      edge[j] = col + j < m.cols ? read_v(m, row, col + j) : zero_v();
    }
    UNROLL for (int j = 0; j < WIDTH; ++j) tile[j] = edge[j];
  }
}

// The reverse of read_tile. It may change `tile`.
INLINE void write_tile(Matrix m, int row, int col, element_v tile[WIDTH]) {
  const bool inside = row + WIDTH <= m.rows && col + WIDTH <= m.cols;
  if (WIDTH > 1 && m.row_step != 1) {
    transpose_tile(tile);
    m = transposed(block(m, row, col, WIDTH, WIDTH));
  } else {
    m = block(m, row, col, WIDTH, WIDTH);
  }
  if (inside && (WIDTH == 1 || m.row_step == 1)) {
    UNROLL for (int j = 0; j < WIDTH; ++j) store_v(address_of(m, 0, j), tile[j]);
    return;
  }
  element_v edge[WIDTH];
  UNROLL for (int j = 0; j < WIDTH; ++j) edge[j] = tile[j];
  NO_UNROLL for (int j = 0; j < m.cols; ++j) write_v(m, 0, j, edge[j]);
}
