// The two passes over a tile of the inverse X, by elements. Part of sherman_morrison.cl.
// A team's members share out the tile's rows, or its columns.
#pragma once

#include "common/matrix.cl"
#include "common/team.cl"

#define FOR_OWN(index, team, count) for (int index = team.rank; index < (count); index += team.size)

// A tile of X, and the parts of the vectors that go with it, each a column without gaps.
typedef struct {
  Matrix a;
  Matrix u, v;          // this tile's terms of X·x and of Xᵀ·y
  Matrix down, across;  // y and x in the first pass; the two factors of the change in the second
} Tile;

// Leaves u and v, and gives this member's terms of |y|ᵀ·|X|·|x|.
INLINE part project_elements(const Tile* tile, Team team) {
  const Matrix a = tile->a;
  part reach = part_of(0);
  FOR_OWN(row, team, a.rows) {
    element sum = zero();
    part size = part_of(0);
    for (int col = 0; col < a.cols; ++col) {
      const element entry = read(a, row, col), x = read(tile->across, col, 0);
      sum = multiply_add(entry, x, sum);
      size = part_multiply_add(magnitude(entry), magnitude(x), size);
    }
    write(tile->u, row, 0, sum);
    reach = part_multiply_add(size, magnitude(read(tile->down, row, 0)), reach);
  }
  FOR_OWN(col, team, a.cols) {
    element sum = zero();
    for (int row = 0; row < a.rows; ++row) {
      sum = multiply_add(read(a, row, col), read(tile->down, row, 0), sum);
    }
    write(tile->v, col, 0, sum);
  }
  return reach;
}

// X = shrink·X + down·acrossᵀ. Gives the sum of this member's new magnitudes.
INLINE part apply_elements(const Tile* tile, Team team, element shrink) {
  const Matrix a = tile->a;
  part size = part_of(0);
  FOR_OWN(row, team, a.rows) {
    const element u = read(tile->down, row, 0);
    for (int col = 0; col < a.cols; ++col) {
      const element entry =
          multiply_add(u, read(tile->across, col, 0), multiply(shrink, read(a, row, col)));
      write(a, row, col, entry);
      size = part_add(size, magnitude(entry));
    }
  }
  return size;
}
