// What the host and the kernels of svd/ agree on.
#pragma once

#include "abi/abi.h"

ABI_BEGIN

// The columns that a team updates at once. Four wide elements would spill, sooner on a GPU.
#define SVD_COLUMNS_TOGETHER(element_bytes, width) \
  ((element_bytes) > ((width) > 1 ? 16 : 12) ? 2 : 4)

// `work` starts as zeros. It holds A, spare columns that complete the last group of columns, and
// then these long vectors. Steps take turns with the two for u. Each team has a share of w.
enum { SVD_U_EVEN, SVD_U_ODD, SVD_Z, SVD_W_SHARES };

// `vectors` starts as zeros too. It has these columns for each block of rows.
enum { SVD_DIAGONAL, SVD_SUPERDIAGONAL, SVD_Y, SVD_V, SVD_TOP_ROW, SVD_LARGEST, SVD_VECTORS };

// Step k is the phases SVD_REFLECT + 2k and SVD_PASS + 2k.
enum { SVD_FIND_LARGEST, SVD_SCALE, SVD_REFLECT, SVD_PASS };

// One launch, of the phases from `first` to `last`. A reflection takes one work-group for each
// block, and its `teams` are those of the pass before it.
typedef struct {
  int first, last;
  int groups, teams;  // for each block
  int team_size;
} SvdPhases;

// The blocks of rows that `work` holds, each `height` × n. A height is a whole number of vectors.
typedef struct {
  int count, height, n;
} SvdBlocks;

#define BIDIAGONALISE_PARAMETERS \
  OUTPUT(work), OUTPUT(vectors), OUTPUT(stacked), SvdBlocks blocks, SvdPhases phases
SIGNATURE(bidiagonalise, BIDIAGONALISE_PARAMETERS);

enum { SVD_SUCCESS, SVD_NOT_FINITE, SVD_OVERFLOW };

typedef struct {
  int members;  // the work-items for each matrix. A work-group may hold those of several
  int team_size;
} SvdBisection;

#define BISECT_PARAMETERS \
  INPUT(vectors), OUTPUT(values), SCRATCH(statuses), int first_item, SvdBisection bisection
SIGNATURE(bisect, BISECT_PARAMETERS);

ABI_END
