// Inverts batches of tiny matrices on a CPU, or solves with them. Each lane of a vector holds a
// matrix of its own, and a work-item takes `rounds` runs of WIDTH matrices.
//
//   HELD  the largest n
//   SIDE  if defined, the only n
//
// The other -D options are those of numbers.cl, results.cl and common/element.cl.

#define LANES_HOLD MATRICES_OF_A_BATCH
#define STATE __private
#define STATE_IS_GLOBAL 0
#define TEAM 1
#define CREW 1
#include "elimination/cholesky.cl"
#include "elimination/cpu/lanes.cl"
#include "elimination/equilibrate.cl"
#include "elimination/inverse.cl"
#include "elimination/results.cl"

// A matrix with no gaps is one line of n² elements. Otherwise each row or column is a line.
typedef struct {
  Matrix first;  // with the lines as its columns
  bool by_rows;
  int length, count;
} Lines;

INLINE Lines lines_in(Matrix m) {
  const int n = SIDE ? SIDE : m.rows;
  const bool by_rows = m.col_step == 1;
  const Matrix first = by_rows ? transposed(m) : m;
  const bool is_one = first.col_step == n;
  return (Lines){first, by_rows, first.row_step != 1 ? 0 : is_one ? n * n : n, is_one ? 1 : n};
}

// The vectors of a line, the last of which ends with it.
#define FOR_VECTORS(start, length) \
  for (int v = 0, start; start = min(v, (length)-WIDTH), v < (length); v += WIDTH)

OUTLINE void gather_vectors(Grid a, Lines lines, long lane_step, int count) {
  const int n = SIDE ? SIDE : lines.first.rows;
  if (lines.by_rows) a = flipped(a);
  for (int line = 0; line < lines.count; ++line) FOR_VECTORS(start, lines.length) {
      const __global stored* first = address_of(lines.first, start, line);
      element_v tile[WIDTH];
      FOR_ALL(lane, WIDTH) tile[lane] = load_v(first + min(lane, count - 1) * lane_step * PARTS);
      transpose_tile(tile);
      int row = start % n, col = line + start / n;
      FOR_ALL(k, WIDTH) {
        *place_in(a, row, col) = conjugate_if_v(lines.first.conjugate, tile[k]);
        if (++row == n) row = 0, ++col;
      }
    }
}

// Spare lanes repeat the last matrix.
OUTLINE void gather(Grid a, Lanes from, int count) {
  const Matrix m = from.first;
  const int n = SIDE ? SIDE : m.rows;
  const Lines lines = lines_in(m);
  if (lines.length >= WIDTH) {
    gather_vectors(a, lines, from.lane_step, count);
    return;
  }
  long offsets[WIDTH];
  FOR_ALL(lane, WIDTH) offsets[lane] = min(lane, count - 1) * from.lane_step * PARTS;
  FOR(i, n) FOR(j, n) {
    Planes_v x;
    FOR_ALL(lane, WIDTH) set_lane(&x, lane, load(address_of(m, i, j) + offsets[lane]));
    *place_in(a, i, j) = conjugate_if_v(m.conjugate, x.whole);
  }
}

OUTLINE void load_scaled(const System* RESTRICT system) {
  const int n = order_of(system);
  FOR(i, n) FOR(j, DEFINITE ? i + 1 : n) { row_of(system, i)[j] = scaled_cells(system, i, j); }
}

// X = C·X̂·R. A lane that is not `wanted` leaves its matrix alone.
INLINE void write_lanes_of_inverses(const System* system, mask_v wanted, bool writes_all) {
  const State state = system->state;
  const Lanes x = system->x;
  const Indices writes = {wanted};
  FOR(j, order_of(system)) {
    __global stored* columns[WIDTH];
    FOR_ALL(lane, WIDTH) {
      columns[lane] =
          address_of(x.first, 0, origins_of(state)[j * WIDTH + lane]) + lane * x.lane_step * PARTS;
    }
    const part_v scale = sizes(state, PIVOT_ROW_SCALE, j);
    FOR(i, order_of(system)) {
      const Planes_v value = {rescale(row_of(system, i)[j], sizes(state, COLUMN_SCALE, i), scale)};
      FOR_ALL(lane, WIDTH) {
        if (writes_all || writes.lane[lane])
          store(columns[lane] + i * x.first.row_step * PARTS, get_lane(&value, lane));
      }
    }
  }
}

// With so few columns, masks put them in order, and whole vectors can be written.
INLINE void write_in_vectors(const System* system, Lines lines) {
  element_v ordered[HELD * HELD];
  FOR(j, SIDE) FOR(i, SIDE) {
    const mask_v step = JOIN(convert_, LANES_OF(REAL_BITS))(((const int_v*)system->state.steps)[j]);
    element_v x = row_of(system, i)[0];
    FOR(k, SIDE) x = choose_v(step == k, row_of(system, i)[k], x);
    ordered[lines.by_rows ? i * SIDE + j : j * SIDE + i] =
        rescale(x, sizes(system->state, COLUMN_SCALE, i), sizes(system->state, ROW_SCALE, j));
  }
  FOR_VECTORS(start, SIDE * SIDE) {
    element_v tile[WIDTH];
    FOR_ALL(k, WIDTH) tile[k] = ordered[start + k];
    transpose_tile(tile);
    FOR_ALL(lane, WIDTH)
    store_v(lines.first.origin + (start + lane * system->x.lane_step) * PARTS, tile[lane]);
  }
}

OUTLINE void write_inverses(const System* RESTRICT system, mask_v wanted) {
  const Lines lines = lines_in(system->x.first);
  if (any_lane(!wanted)) {
    write_lanes_of_inverses(system, wanted, false);
  } else if (SIDE * SIDE >= WIDTH && lines.length == SIDE * SIDE) {
    write_in_vectors(system, lines);
  } else {
    write_lanes_of_inverses(system, wanted, true);
  }
}

// The matrices in the lanes, if they lie close together, in a share for each step.
INLINE Prefetch run_of(const __global stored* buffer, Shape shape, int first) {
  const bool is_dense =
      first + WIDTH <= shape.batch && shape.batch_step <= 2 * shape.rows * shape.cols;
  return prefetch_in_shares(buffer + position(shape, first, 0, 0) * PARTS,
                            is_dense ? WIDTH * shape.batch_step * PARTS * sizeof(stored) : 0,
                            shape.rows);
}

KERNEL eliminate_in_lanes(ELIMINATION_PARAMETERS) {
  element_v a[HELD * (HELD + 1)], work[HELD * (HELD + 1)], elements[WORK_VECTORS * HELD];
  part_v size_vectors[SIZE_VECTORS * HELD];
  int_v indices[2 * HELD];
  const int n = SIDE ? SIDE : a_shape.rows,
            pitch = n | 1;  // an odd step spreads a column over the cache
  System system = {{0, 1},
                   {(real*)size_vectors, (real*)elements, (int*)indices, n},
                   n,
                   {a, pitch, 1},
                   {work, pitch, 1},
                   .definite = DEFINITE};

  const int begin = get_global_id(0) * stages.rounds * WIDTH;
  const int end = begin + min(stages.rounds * WIDTH, a_shape.batch - begin);
  for (int first = begin; first < end; first += WIDTH) {
    const Results results = OPEN_RESULTS(first);
    system.matrices = min(WIDTH, end - first);
    system.b = OPEN_LANES(b, first);
    mask_v wanted = lane_indices() < system.matrices;
    for (Attempt attempt = job.first_attempt; any_lane(wanted); ++attempt) {
      Prefetch ahead[2] = {run_of(x_buffer, x_shape, first),
                           run_of(a_buffer, a_shape, first + WIDTH)};
      system.x = (Lanes){rows_in_order(OPEN(x, first), attempt), x_shape.batch_step};
      gather(system.a, (Lanes){columns_in_order(OPEN(a, first), attempt), a_shape.batch_step},
             system.matrices);
      equilibrate(&system);
      load_scaled(&system);
      if (DEFINITE) {
        FOR(i, n)((int_v*)origins_of(system.state))[i] = ((int_v*)system.state.steps)[i] = i;
        invert_in_tiles(&system, system.work);
      } else {
        eliminate_lanes(&system, ahead);
      }

      Assessment assessment;
      probe_and_assess(&system, job.goal, attempt, wanted, &assessment);
      const mask_v again = wanted & wants_another_attempt(assessment, job, attempt);
      const mask_v done = wanted & !again, failed = assessment.failure != no_failure;
      write_results(&system, &results, assessment, attempt, done);
      if (job.goal == goal_inverse) write_inverses(&system, done & !failed);
      if (!job.keeps_input) fill_with_nan(&system, 0, 1, done & failed);
      wanted = again;
    }
  }
}
