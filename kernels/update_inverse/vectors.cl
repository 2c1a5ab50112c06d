// The two passes of tile.cl for a CPU, on a tile that is at least a vector high.
// The last vector of a column ends with it, and so may repeat some rows of the one before.
#pragma once

#include "update_inverse/tile.cl"

#define COLUMNS (PLANES == 1 ? 4 : 1)
#define FOR_COLUMNS(j, columns) UNROLL for (int j = 0; j < COLUMNS; ++j) if (j < (columns))

#define VECTOR_AT(origin, row) ((origin) + (long)(row)*PARTS)

typedef struct {
  element_v x[COLUMNS], v[COLUMNS];
  part_v size[COLUMNS];
} Projection;

INLINE element_v project_vector(Projection* p, const __global stored* first, long step, element_v y,
                                element_v u, int columns) {
  FOR_COLUMNS(j, columns) {
    const element_v entry = load_v(first + j * step);
    u = multiply_add_v(entry, p->x[j], u);
    p->v[j] = multiply_add_v(entry, y, p->v[j]);
    p->size[j] = part_multiply_add_v(magnitude_v(entry), magnitude_v(y), p->size[j]);
  }
  return u;
}

// What stays in registers from one group of columns to the next.
typedef struct {
  element_v last_y, last_u;  // y is zero in the repeated rows
  part_v reach;
} Running;

INLINE void project_columns(Tile tile, int col, int columns, Running* running) {
  const int last = tile.a.rows - WIDTH;
  const long step = tile.a.col_step * PARTS;
  const __global stored* first = address_of(tile.a, 0, col);
  Projection p;
  FOR_COLUMNS(j, columns) {
    p.x[j] = broadcast(read(tile.across, col + j, 0));
    p.v[j] = zero_v();
    p.size[j] = part_of_v(0);
  }
  NO_UNROLL for (long row = 0; row < last; row += WIDTH) {
    __global stored* u = VECTOR_AT(tile.u.origin, row);
    const element_v y = load_v(VECTOR_AT(tile.down.origin, row));
    store_v(u, project_vector(&p, VECTOR_AT(first, row), step, y, load_v(u), columns));
  }
  running->last_u =
      project_vector(&p, VECTOR_AT(first, last), step, running->last_y, running->last_u, columns);
  FOR_COLUMNS(j, columns) {
    write(tile.v, col + j, 0, sum_of_lanes(p.v[j]));
    running->reach = part_multiply_add_v(p.size[j], magnitude_v(p.x[j]), running->reach);
  }
}

OUTLINE part project_vectors(const Tile* given) {
  const Tile tile = *given;
  const int last = tile.a.rows - WIDTH;
  const mask_v is_repeated = lane_indices() < (REAL_BITS)(-last & (WIDTH - 1));
  Running running = {choose_v(is_repeated, zero_v(), read_whole_v(tile.down, last, 0)), zero_v(),
                     part_of_v(0)};
  for (int row = 0; row < last; row += WIDTH) store_v(VECTOR_AT(tile.u.origin, row), zero_v());
  int col = 0;
  for (; col + COLUMNS <= tile.a.cols; col += COLUMNS)
    project_columns(tile, col, COLUMNS, &running);
  for (; COLUMNS > 1 && col < tile.a.cols; ++col) project_columns(tile, col, 1, &running);
  store_v(VECTOR_AT(tile.u.origin, last), running.last_u);
  return real_part(sum_of_lanes(from_part_v(running.reach)));
}

// The last vector is read before the one before it is written, so both give the same values.
INLINE void apply_columns(Tile tile, int col, int columns, element_v shrink, part_v size[COLUMNS]) {
  const int last = tile.a.rows - WIDTH;
  const long step = tile.a.col_step * PARTS;
  __global stored* first = address_of(tile.a, 0, col);
  element_v factors[COLUMNS], ends[COLUMNS];
  FOR_COLUMNS(j, columns) {
    factors[j] = broadcast(read(tile.across, col + j, 0));
    ends[j] = multiply_add_v(read_whole_v(tile.down, last, 0), factors[j],
                             multiply_v(shrink, load_v(VECTOR_AT(first, last) + j * step)));
    size[j] = part_add_v(size[j], magnitude_v(ends[j]));
  }
  NO_UNROLL for (long row = 0; row < last; row += WIDTH) {
    const element_v u = load_v(VECTOR_AT(tile.down.origin, row));
    FOR_COLUMNS(j, columns) {
      __global stored* target = VECTOR_AT(first, row) + j * step;
      const element_v entry = multiply_add_v(u, factors[j], multiply_v(shrink, load_v(target)));
      store_v(target, entry);
      size[j] = part_add_v(size[j], magnitude_v(entry));
    }
  }
  FOR_COLUMNS(j, columns) store_v(VECTOR_AT(first, last) + j * step, ends[j]);
}

// The size counts repeated rows twice, which an estimate can bear.
OUTLINE part apply_vectors(const Tile* given, const element* shrink) {
  const Tile tile = *given;
  const element_v factor = broadcast(*shrink);
  part_v size[COLUMNS];
  FOR_COLUMNS(j, COLUMNS) size[j] = part_of_v(0);
  int col = 0;
  for (; col + COLUMNS <= tile.a.cols; col += COLUMNS)
    apply_columns(tile, col, COLUMNS, factor, size);
  for (; COLUMNS > 1 && col < tile.a.cols; ++col) apply_columns(tile, col, 1, factor, size);
  UNROLL for (int j = 1; j < COLUMNS; ++j) size[0] = part_add_v(size[0], size[j]);
  return real_part(sum_of_lanes(from_part_v(size[0])));
}
