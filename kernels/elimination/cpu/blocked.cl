// Blocked Gauss–Jordan elimination, or LU or Cholesky factorisation, on a CPU. A work-group is one
// work-item.
//
// A matrix that fits the cache is one work-item's from start to end. A larger one takes a launch
// for each stage, and one for each panel. There the work-items take blocks of columns until none
// are left, and whoever takes the next panel's goes on to factor it while the rest keep updating.
//
// The -D options are those of panel.cl, numbers.cl, results.cl and common/element.cl.

#define LANES_HOLD ROWS_OF_A_MATRIX
#define STATE __global
#define STATE_IS_GLOBAL 1
#define HELD 0
#define TEAM 1
#define CREW 1
#include "elimination/cpu/definite.cl"
#include "elimination/stages.cl"

typedef struct {
  Matrix work;  // with any rows that pad it
  State state;
  int n, width;
  bool inverts;  // by Gauss–Jordan
  __global real* pivot_rows;
} Blocks;

// Copies the columns into the panel, with zeros past their edges, or else back. With `clears`, they
// take zeros in place of the panel.
INLINE void move_panel(Panel panel, Matrix columns, bool packs, bool clears) {
  const int top = panel.top / TILE_ROWS * TILE_ROWS;
  for (int col = 0; col < (packs ? divide_up(panel.count, COLUMNS) * COLUMNS : panel.count);
       ++col) {
    __global element_v* sliver = panel_vector(panel, top, col);
    int row = top;
    for (__global stored* own = address_of(columns, top, col);
         col < panel.count && row + TILE_ROWS <= columns.rows;
         row += TILE_ROWS, sliver += panel.sliver_step) {
      UNROLL for (int i = 0; i < VECTORS; ++i, own += WIDTH * PARTS) {
        if (packs)
          sliver[i] = load_v(own);
        else
          store_v(own, clears ? zero_v() : sliver[i]);
      }
    }
    NO_UNROLL for (; row < panel.slivers * TILE_ROWS; row += WIDTH) {
      __global element_v* vector = panel_vector(panel, row, col);
      if (packs)
        *vector = col < panel.count ? read_v(columns, row, col) : zero_v();
      else
        write_v(columns, row, col, clears ? zero_v() : *vector);
    }
  }
}

// An inverse keeps the multipliers in the panel alone, and starts these columns afresh.
STAGE void take_panel(Blocks blocks, Panel panel) {
  const Matrix columns =
      contiguous(block(blocks.work, 0, panel.first, blocks.work.rows, panel.count));
  move_panel(panel, columns, true, false);
  factor_panel(panel, blocks.state, blocks.pivot_rows);
  move_panel(panel, columns, false, blocks.inverts);
}

// L's columns take all the later swaps at once, when the last panel is done.
STAGE void swap_in_finished_columns(Blocks blocks, int left) {
  const __global int* swaps = swaps_of(blocks.state);
  for (int col = left; col < left + blocks.width; ++col) {
    __global stored* column = address_of(blocks.work, 0, col);
    for (long step = left + blocks.width; step < blocks.n; ++step) {
      UNROLL for (int p = 0; p < PARTS; ++p) {
        const stored upper = column[step * PARTS + p];
        column[step * PARTS + p] = column[swaps[step] * PARTS + p];
        column[swaps[step] * PARTS + p] = upper;
      }
    }
  }
}

// The blocks that a panel has work for. They are counted from the one after it.
INLINE int blocks_after(Blocks blocks, Panel panel) {
  const int all = divide_up(blocks.n, blocks.width), later = all - 1 - panel.first / blocks.width;
  return blocks.inverts ? all : DEFINITE || later > 0 ? later : all - 1;
}

STAGE void update_block(Blocks blocks, Panel panel, int index) {
  const int left =
      (panel.first / blocks.width + 1 + index) % divide_up(blocks.n, blocks.width) * blocks.width;
  if (!DEFINITE && !blocks.inverts && left < panel.first) {
    swap_in_finished_columns(blocks, left);
    return;
  }
  const Steps steps = {panel, 0, panel.count, swaps_of(blocks.state), blocks.pivot_rows};
  const int right = min(left + blocks.width, blocks.n);
  for (int col = left; col < right; col += BAND) {
    const Matrix band = block(blocks.work, 0, col, blocks.work.rows, min(BAND, right - col));
    if (DEFINITE) {
      weigh_by_pivots(steps, blocks.state, col);
      update_lower_band(steps, band, col, false);
    } else {
      update_band(steps, band, left == panel.first ? col - left : -1, blocks.inverts);
    }
  }
}

INLINE void eliminate_alone(Blocks blocks, __global char* panel_memory) {
  for (int first = 0; first < blocks.n; first += blocks.width) {
    const Panel panel = open_panel(panel_memory, blocks.n, first, blocks.width, blocks.inverts);
    take_panel(blocks, panel);
    for (int index = 0; index < blocks_after(blocks, panel); ++index)
      update_block(blocks, panel, index);
  }
}

// `first` is -width for the launch that only factors the first panel.
INLINE void eliminate_together(Blocks blocks, __global char* workspace, CpuWorkspace places,
                               int first) {
  const int next = first / blocks.width + 1;
  volatile __global int* tickets = (__global int*)workspace;
  for (int launch = 0; first < 0 && launch <= divide_up(blocks.n, blocks.width); ++launch)
    tickets[launch] = 0;
  __global char* panels = workspace + places.panels;
  const Panel panel = open_panel(panels + (1 - next % 2) * places.panel_bytes, blocks.n, first,
                                 blocks.width, blocks.inverts);
  for (int index;
       (index = atomic_inc(&tickets[next])) < (first < 0 ? 1 : blocks_after(blocks, panel));) {
    if (first >= 0) update_block(blocks, panel, index);
    if (index > 0 || next * blocks.width >= blocks.n) continue;
    take_panel(blocks, open_panel(panels + next % 2 * places.panel_bytes, blocks.n,
                                  next * blocks.width, blocks.width, blocks.inverts));
  }
}

// X = C·X̂·R, from a work matrix of its own.
STAGE void write_inverse(const System* RESTRICT system) {
  const State state = system->state;
  for (int left = 0; left < system->n; left += WIDTH) {
    for (int row = 0; row < system->n; row += WIDTH) {
      element_v tile[WIDTH];
      UNROLL for (int j = 0; j < WIDTH; ++j) {
        const int col = min(left + j, system->n - 1);
        tile[j] = with_scales(load_v(address_of(system->work, row, state.steps[col])),
                              sizes(state, COLUMN_SCALE, row), size_at(state, ROW_SCALE, col));
      }
      write_tile(system->x.first, row, left, tile);
    }
  }
}

// The same in place. Undoing the row swaps from the last to the first puts the columns in order.
STAGE void unscale(const System* RESTRICT system) {
  const State state = system->state;
  const Matrix work = contiguous(system->work);
  const int height = divide_up(system->n, system->team.size * 2 * WIDTH) * 2 * WIDTH;
  const int top = system->team.rank * height, end = min(top + height, system->n);
  for (int col = system->n - 1; col >= 0; --col) {
    const int other = swaps_of(state)[col];
    const part_v scale = size_at(state, PIVOT_ROW_SCALE, col);
    __global stored *own = address_of(work, 0, col), *others = address_of(work, 0, other);
    long row = top;
    for (; row + WIDTH <= end; row += WIDTH) {
      const element_v x =
          with_scales(load_v(own + row * PARTS), sizes(state, COLUMN_SCALE, row), scale);
      if (!DEFINITE) store_v(own + row * PARTS, load_v(others + row * PARTS));
      store_v(others + row * PARTS, x);
    }
    if (row >= end) continue;
    const element_v x = with_scales(read_v(work, row, col), sizes(state, COLUMN_SCALE, row), scale);
    write_v(work, row, col, read_v(work, row, other));
    write_v(work, row, other, x);
  }
}

// Every stage of one matrix. `a` and `x` are as the caller gave them.
STAGE void run_alone(System* RESTRICT system, const Results* RESTRICT results, Blocks blocks,
                     __global char* panel_memory, EliminationJob job) {
  const Matrix a = system->a, x = system->x.first, work = system->work;
  const mask_v wanted = every_lane(true);
  for (Attempt attempt = job.first_attempt;; ++attempt) {
    system->a = columns_in_order(a, attempt);
    system->x.first = rows_in_order(x, attempt);
    equilibrate(system);
    system->work = blocks.work;  // whose padding is loaded with zeros
    load_scaled(system);
    system->work = work;
    eliminate_alone(blocks, panel_memory);
    if (job.goal == goal_factors) return;
    if (DEFINITE) {
      invert_factor(system->team, work, blocks.width, panel_memory, blocks.pivot_rows);
      multiply_factors(system->team, system->state, work, blocks.width, panel_memory,
                       blocks.pivot_rows);
      mirror(system->team, work);
    }

    Assessment assessment;
    probe_and_assess(system, job.goal, attempt, wanted, &assessment);
    if (any_lane(wants_another_attempt(assessment, job, attempt))) continue;
    write_results(system, results, &assessment, attempt, wanted);
    const mask_v failed = assessment.failure != no_failure;
    if (!job.keeps_input) fill_with_nan(system, 0, 1, failed);
#if DEFINITE && !COMPLEX
    if (x.row_step != 1 && job.goal == goal_inverse)
      system->x.first = transposed(x);  // X is its own transpose
#endif
    if (job.goal == goal_inverse && !any_lane(failed)) write_inverse(system);
    return;
  }
}

// One member's part in one stage.
STAGE void run_together(System* RESTRICT system, const Results* RESTRICT results,
                        const Blocks* RESTRICT blocks, const EliminationJob* RESTRICT job,
                        const Stages* RESTRICT stages, __global char* workspace,
                        const CpuWorkspace* RESTRICT places, __global char* own_panel,
                        __global Failure* failure) {
  const EliminationStage stage = stages->first;
  const Matrix a = system->a;
  system->a = columns_in_order(a, job->first_attempt);
  if (stage == stage_eliminate) {
    eliminate_together(*blocks, workspace, *places, stages->column);
#if DEFINITE
  } else if (stage == stage_invert_factor) {
    invert_factor(system->team, blocks->work, blocks->width, own_panel, blocks->pivot_rows);
  } else if (stage == stage_multiply) {
    multiply_factors(system->team, system->state, blocks->work, blocks->width, own_panel,
                     blocks->pivot_rows);
#endif
  } else if (stage != stage_unscale) {
    run_stage(stage, system, results, *job, failure);
  } else if (*failure == no_failure) {
    unscale(system);
  } else {
    discard(system->team, a, system->x.first, job->keeps_input);
  }
}

KERNEL eliminate_in_blocks(ELIMINATION_PARAMETERS) {
  const int n = a_shape.rows, group = group_index();
  const bool is_alone = stages.rounds > 0;
  const CpuWorkspace places =
      cpu_elimination_workspace(n, stages.width, TILE_ROWS, COLUMNS, WIDTH, sizeof(element),
                                is_alone ? get_num_groups(0) : stages.parts, get_num_groups(0));
  __global char* workspace = OPEN_SCRATCH(char, workspace);
  const int first = is_alone ? group * stages.rounds : 0;
  for (int item = first; item < (is_alone ? first + min(stages.rounds, a_shape.batch - first) : 1);
       ++item) {
    // Factors outlast the launch. An inverse's work matrix and state serve a work-group.
    const int slot = is_alone && job.goal != goal_factors ? group : item;
    const Matrix work = OPEN(work, slot);
    System system = {{is_alone ? 0 : group, is_alone ? 1 : stages.groups},
                     open_state(STATE_MEMORY(slot), layout),
                     n,
                     OPEN(a, item),
                     block(work, 0, 0, n, n),
                     OPEN_LANES(b, item),
                     OPEN_LANES(x, item),
                     1,
                     DEFINITE};
    const Results results = OPEN_RESULTS(item);
    const Blocks blocks = {work,
                           system.state,
                           n,
                           stages.width,
                           !DEFINITE && job.goal != goal_factors,
                           (__global real*)(workspace + places.bands + group * places.band_bytes)};
    __global char* own_panel = workspace + places.panels + group * places.panel_bytes;
    if (is_alone) {
      run_alone(&system, &results, blocks, own_panel, job);
      continue;
    }
    run_together(&system, &results, &blocks, &job, &stages, workspace, &places, own_panel,
                 (__global Failure*)(STATE_MEMORY(slot) + layout.summary));
  }
}
