// What the host and the kernels of gemm/ agree on.
#pragma once

#include "abi/coverage.h"

ABI_BEGIN

// What the other triangle of C takes for its sums: none, these, or their conjugates. With the last,
// the sums on the diagonal are real.
ENUM(Mirror){no_mirror, mirror_transpose, mirror_adjoint};

// The elements of C whose sums are computed. Only a triangle has a mirror.
typedef struct {
  Coverage coverage;
  Mirror mirror;
} GemmPart;

// How a batch of products is cut up. Each kernel says what it means by a tile.
typedef struct {
  int tile_rows, tile_cols, tile_items;
  int parts, part_depth;                          // the ranges of k; none is empty
  int block_rows, block_depth, packs_a, packs_b;  // for cpu.cl
  int tiles;                                      // for gpu_tile.cl: those of one product
  GemmPart computed;
} GemmCut;

// Every family's kernels take the same parameters. `unwanted` is null, or has an int for each
// matrix. Where that is not zero, a kernel may leave anything in that matrix of C.
#define GEMM_PARAMETERS                                                              \
  INPUT(a), INPUT(b), OUTPUT(c), COEFFICIENT(alpha), COEFFICIENT(beta), GemmCut cut, \
      SCRATCH(sums), SCRATCH(workspace), SCRATCH(unwanted)
SIGNATURE(gemm, GEMM_PARAMETERS);

#define SUM_PARTS_PARAMETERS                                                                     \
  OUTPUT(c), COEFFICIENT(alpha), COEFFICIENT(beta), GemmPart computed, int parts, SCRATCH(sums), \
      Sweep sweep
SIGNATURE(sum_parts, SUM_PARTS_PARAMETERS);

// A triangle of side n is lines of tiles, each `width` wide, that start at an edge and end on the
// diagonal: the columns of an upper triangle, or the rows of a lower one.
static inline int tiles_in_line(int line, int n, int width, int length) {
  const int rest = n - line * width;
  return (line * width + (rest < width ? rest : width) - 1) / length + 1;
}

// One work-item's workspace in cpu.cl, in vectors. It starts with packed A.
typedef struct {
  i64 packed_b, sums, size;
} GemmWorkspace;

static inline GemmWorkspace gemm_workspace(GemmCut cut, i64 width) {
  const i64 a = cut.packs_a ? cut.block_rows / width * cut.block_depth : 0;
  const i64 b = cut.packs_b ? cut.block_depth / width * cut.tile_cols : 0;
  const i64 summed_cols = (i64)cut.tile_cols + 1;  // see has_column in strip.cl
  const i64 sums = cut.part_depth > cut.block_depth ? cut.tile_rows / width * summed_cols : 0;
  const GemmWorkspace workspace = {a, a + b, a + b + sums};
  return workspace;
}

ABI_END
