// Walks a grid of tiles in bands of rows, so that tiles that run together share their operands.
#pragma once

#include "common/macros.cl"

// The row and the column of a tile.
INLINE uint2 tile_in_bands(uint index, uint down, uint across, uint band) {
  const uint top = index / (band * across) * band;
  const uint height = min(band, down - top), in_band = index - top * across;
  return (uint2)(top + in_band % height, in_band / height);
}
