// Carries an operand from global to local memory, DEPTH steps of k at a time. Included by local.cl.
//
// The operand is seen as `side` rows by k, so B is transposed. Work-items load vectors along
// whichever direction is contiguous. In local memory a panel is always PLANES planes, each with a
// line of `side` reals for every step of k.
#pragma once

#include "gemm/gpu_tile.cl"

// A vector along k is stored to WIDTH lines. Shifting each such run of lines by SKEW vectors
// spreads neighbouring work-items over all 128 bytes of the banks.
#define RUNS (DEPTH / WIDTH)
#define SKEW ((128 / (int)sizeof(real_v) + RUNS - 1) / RUNS)

// These count vectors.
#define LINE_START(side, p) ((p) * ((side) / WIDTH) + (p) / WIDTH * SKEW)
#define PLANE_SIZE(side) LINE_START(side, DEPTH)
#define PANEL_SIZE(side) (PLANES * PLANE_SIZE(side))
#define LOADS(side) (((side)*RUNS + GROUP - 1) / GROUP)

// One work-item's way through an operand.
typedef struct {
  const __global stored* address;  // of its first vector in the next panel
  long load_step, panel_step;      // in parts
  int step, slot;                  // that vector's step of k, and its first real in a panel
  int rows_left;                   // from its row to the edge of the operand
  bool along_k, conjugate;
  bool is_whole;  // its vectors are aligned, and do not cross that edge
} Feed;

// How many rows, or steps of k, lie between one work-item's loads.
INLINE int lines_per_load(bool along_k, int side) {
  return along_k ? GROUP / RUNS : GROUP / (side / WIDTH);
}

// A small panel has fewer vectors than the group has work-items.
INLINE bool has_load(int side) { return side * RUNS >= GROUP || index_in_group() < side * RUNS; }

// A strided vector has no contiguous direction, but its short side serves as one.
INLINE Feed open_feed(Matrix m, int first_row, int side) {
  const uint index = index_in_group();
  Feed feed;
  feed.along_k = m.row_step != 1 && (m.col_step == 1 || m.rows > 1);
  const int row = feed.along_k ? index / RUNS : index % (side / WIDTH) * WIDTH;
  feed.step = feed.along_k ? index % RUNS * WIDTH : index / (side / WIDTH);
  feed.slot = LINE_START(side, feed.step) * WIDTH + row;
  feed.rows_left = has_load(side) ? m.rows - first_row - row : 0;
  feed.address = address_of(m, first_row + row, feed.step);
  const long line_step = feed.along_k ? m.row_step : m.col_step;
  feed.load_step = lines_per_load(feed.along_k, side) * line_step * PARTS;
  feed.panel_step = DEPTH * m.col_step * PARTS;
  const int rows = feed.along_k ? (LOADS(side) - 1) * lines_per_load(true, side) + 1 : WIDTH;
  feed.is_whole = is_aligned(m.origin, line_step) && feed.rows_left >= rows;
  feed.conjugate = m.conjugate;
  return feed;
}

INLINE element_v load_first_lanes(const __global stored* address, int count) {
  Planes_v vector;
  UNROLL for (int lane = 0; lane < WIDTH; ++lane) {
    set_lane(&vector, lane, lane < count ? load(address + lane * PARTS) : zero());
  }
  return vector.whole;
}

// Loads the next panel into registers, with zeros past the edges. `depth` steps of k are left.
INLINE void fetch(Feed* feed, int side, int depth, element_v* staged) {
  const int steps_left = depth - feed->step;
  const int lanes_left = feed->along_k ? steps_left : feed->rows_left;
  const int lines_left = feed->along_k ? feed->rows_left : steps_left;
  UNROLL for (int l = 0; l < LOADS(side); ++l) {
    const __global stored* address = feed->address + l * feed->load_step;
    const int count = l * lines_per_load(feed->along_k, side) < lines_left ? lanes_left : 0;
    staged[l] = feed->is_whole && depth >= DEPTH ? load_aligned_v(address)
                                                 : load_first_lanes(address, count);
  }
  feed->address += feed->panel_step;
}

INLINE void stash(const Feed* feed, int side, const element_v* staged, __local real_v* panel) {
  if (!has_load(side)) return;
  __local real* slot = (__local real*)panel + feed->slot;
  UNROLL for (int l = 0; l < LOADS(side); ++l) {
    const Planes_v vector = {conjugate_if_v(feed->conjugate, staged[l])};
    if (feed->along_k) {
      __local real* target = slot + l * lines_per_load(true, side);
      UNROLL for (int p = 0; p < PLANES; ++p) UNROLL for (int lane = 0; lane < WIDTH; ++lane) {
        target[p * PLANE_SIZE(side) * WIDTH + lane * side] = vector.lane[p][lane];
      }
    } else {
      __local real_v* target =
          (__local real_v*)slot + LINE_START(side, l * lines_per_load(false, side));
      UNROLL for (int p = 0; p < PLANES; ++p) target[p * PLANE_SIZE(side)] = vector.plane[p];
    }
  }
}

// The vector that `start` points to in a panel's first line, at another step of k.
INLINE Planes_v panel_vector(const __local real_v* start, int side, int step) {
  Planes_v vector;
  UNROLL for (int p = 0; p < PLANES; ++p) {
    vector.plane[p] = start[p * PLANE_SIZE(side) + LINE_START(side, step)];
  }
  return vector;
}
