// The passes around the elimination of a matrix that lies in global memory, as stages that the host
// can launch one by one. A team may span work-groups in all but stage_choose and stage_assess.
//
// A large inverse is worked out in the output's own memory. The including file eliminates, and
// puts the columns in their places, in the way that suits its device.
#pragma once

#include "elimination/equilibrate.cl"
#include "elimination/inverse.cl"
#include "elimination/results.cl"

// A CPU's members take bands of whole cache lines, and so do not write to each other's.
#define BAND_OF_TILES (TEAM == 1 ? 32 : 1)

// The WIDTH × WIDTH tiles of a matrix that is contiguous down its columns.
#define FOR_OWN_TILES(team, m, row, col)                                        \
  for (int left = team.rank / CREW * BAND_OF_TILES; left < m.cols;              \
       left += team.size / CREW * BAND_OF_TILES)                                \
    for (int row = team.rank % CREW * WIDTH; row < m.rows; row += CREW * WIDTH) \
      for (int col = left; col < min(left + BAND_OF_TILES, m.cols); col += WIDTH)

// work = R·A·C, or its lower triangle and zeros for a definite matrix. Its rows start in their own
// order.
STAGE void load_scaled(const System* RESTRICT system) {
  const State state = system->state;
  const bool by_rows = WIDTH == 1 && system->work.row_step != 1;
  const Matrix a = by_rows ? transposed(system->a) : system->a;
  const Matrix work = contiguous(by_rows ? transposed(system->work) : system->work);
  FOR_OWN_TILES(system->team, work, row, col) {
    const part_v scales = sizes(state, by_rows ? COLUMN_SCALE : ROW_SCALE, row < a.rows ? row : 0);
    element_v tile[WIDTH];
    if (DEFINITE && (by_rows ? col < row : row < col)) {
      UNROLL for (int j = 0; j < WIDTH; ++j) tile[j] = zero_v();
    } else {
      read_tile(a, row, col, tile);
      UNROLL for (int j = 0; j < WIDTH; ++j) {
        tile[j] = with_scales(tile[j], scales,
                              size_at(state, by_rows ? ROW_SCALE : COLUMN_SCALE, col + j));
      }
    }
    write_tile(work, row, col, tile);
  }
  for (int row = system->team.rank; row < state.pitch; row += system->team.size) {
    state.steps[row] = origins_of(state)[row] = row;
  }
}

// For the rare stages, whose code should be short.
#define FOR_OWN_ELEMENTS(team, m, row, col)                                         \
  NO_UNROLL for (int col = team.rank / CREW; col < m.cols; col += team.size / CREW) \
      NO_UNROLL for (int row = team.rank % CREW; row < m.rows; row += CREW)

// Puts the input back, or else leaves NaN. It is moved as stored, since emulated arithmetic would
// drop the last bits.
STAGE void discard(Team team, Matrix a, Matrix x, bool restores) {
  FOR_OWN_ELEMENTS(team, x, row, col) {
    if (!restores) write(x, row, col, in_lane(not_a_number_v(), 0));
    UNROLL for (int p = 0; p < PARTS; ++p) {
      if (restores) address_of(x, row, col)[p] = address_of(a, row, col)[p];
    }
  }
}

STAGE void reverse_rows(Team team, Matrix m) {
  const Matrix upper = block(m, 0, 0, m.rows / 2, m.cols);
  FOR_OWN_ELEMENTS(team, upper, row, col) {
    const element x = read(m, row, col);
    write(m, row, col, read(m, m.rows - 1 - row, col));
    write(m, m.rows - 1 - row, col, x);
  }
}

STAGE void transpose(Team team, Matrix m) {
  m = contiguous(m.row_step != 1 ? transposed(m) : m);
  FOR_OWN_TILES(team, m, row, col) {
    if (row < col) continue;
    element_v lower[WIDTH], upper[WIDTH];
    read_tile(transposed(m), col, row, lower);
    read_tile(transposed(m), row, col, upper);
    write_tile(m, col, row, lower);
    write_tile(m, row, col, upper);
  }
}

// Makes m Hermitian, from its lower triangle.
STAGE void mirror(Team team, Matrix m) {
  const bool by_rows = WIDTH == 1 && m.row_step != 1;
  m = contiguous(by_rows ? transposed(m) : m);
  FOR_OWN_TILES(team, m, row, col) {
    if (by_rows ? row < col : row > col) continue;
    element_v tile[WIDTH];
    read_tile(conjugated(transposed(m)), row, col, tile);
    if (row == col) {
      element_v own[WIDTH];
      read_tile(m, row, col, own);
      UNROLL for (int j = 0; j < WIDTH; ++j) {
        const mask_v is_kept = by_rows ? lane_indices() < j : lane_indices() > j;
        tile[j] = choose_v(lane_indices() == j, from_part_v(real_part_v(own[j])),
                           choose_v(is_kept, own[j], tile[j]));
      }
    }

    write_tile(m, row, col, tile);
  }
}

// Every stage but those that eliminate, and stage_unscale. `failure` carries on from stage_assess.
INLINE void run_stage(EliminationStage stage, const System* system, const Results* results,
                      EliminationJob job, __global Failure* failure) {
  if (stage == stage_maxima) {
    find_maxima(system);
    rejoin();
  } else if (stage == stage_balance) {
    balance(system);
  } else if (stage == stage_choose) {
    choose_scales(system);
    rejoin();
  } else if (stage == stage_load) {
    load_scaled(system);
    rejoin();
  } else if (DEFINITE && stage == stage_mirror) {
    mirror(system->team, system->work);
  } else if (stage == stage_draw) {
    draw_probe(system);
  } else if (stage == stage_measure) {
    measure_inverse(system, true);
  } else if (stage == stage_residual) {
    rough_residual(system, true);
  } else if (stage == stage_correction) {
    apply_inverse(system, true);
  } else if (stage == stage_assess) {
    const mask_v wanted = every_lane(true);
    Assessment assessment;
    assess_inverse(system, goal_inverse, job.first_attempt, wanted, &assessment);
    write_results(system, results, &assessment, job.first_attempt, wanted);
    if (system->team.rank == 0)
      *failure = index_in_lane(or_cut_short(assessment.failure, system->n), 0);
  } else if (*failure == no_failure) {
    if (!DEFINITE && stage == stage_reverse) reverse_rows(system->team, system->work);
    if (stage == stage_transpose) transpose(system->team, system->work);
  }
}
