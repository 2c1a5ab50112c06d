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
#define HAS_EDGES 0
#include "elimination/cholesky.cl"
#include "elimination/equilibrate.cl"
#include "elimination/inverse.cl"
#include "elimination/lanes/transfer.cl"
#include "elimination/results.cl"

STAGE void load_scaled(const System* RESTRICT system) {
  const int n = order_of(system);
  FOR(i, n) FOR(j, DEFINITE ? i + 1 : n) { row_of(system, i)[j] = scaled_cells(system, i, j); }
  const int padded = DEFINITE ? divide_up(n, TILE) * TILE : n;
  for (int i = n; i < padded; ++i) {
    for (int j = 0; j < padded; ++j) row_of(system, i)[j] = row_of(system, j)[i] = zero_v();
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
  element_v a[HELD * LANES_PITCH(HELD)], work[(HELD + 2) * LANES_PITCH(HELD)],
      elements[WORK_VECTORS * HELD];
  part_v size_vectors[SIZE_VECTORS * HELD];
  int_v indices[2 * HELD];
  const int n = SIDE ? SIDE : a_shape.rows, pitch = LANES_PITCH(n);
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
      system.ahead = ahead;
      system.x = (Lanes){rows_in_order(OPEN(x, first), attempt), x_shape.batch_step};
      const Lanes input = {columns_in_order(OPEN(a, first), attempt), a_shape.batch_step};
      gather(&system, &input);
      equilibrate(&system);
      load_scaled(&system);
      if (DEFINITE) {
        FOR(i, n)((int_v*)origins_of(system.state))[i] = ((int_v*)system.state.steps)[i] = i;
        invert_in_tiles(&system, system.work);
      } else {
        eliminate_lanes(&system);
      }

      Assessment assessment;
      probe_and_assess(&system, job.goal, attempt, wanted, &assessment);
      const mask_v again = wanted & wants_another_attempt(assessment, job, attempt);
      const mask_v done = wanted & !again, failed = assessment.failure != no_failure;
      write_results(&system, &results, &assessment, attempt, done);
      if (job.goal == goal_inverse) write_inverses(&system, done & !failed);
      if (!job.keeps_input) fill_with_nan(&system, 0, 1, done & failed);
      wanted = again;
    }
  }
}
