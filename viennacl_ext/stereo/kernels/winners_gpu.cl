R"CL(
// Picks the winners of both views from a tile of sums in local memory: TILE pixels of a row, each
// with RANGE 16-bit sums, handled by a work-group of TILE_ITEMS.
//
// A pixel's sums are one word longer than needed, which spreads pixels over the memory banks.

#define TILE_PITCH (RANGE / 2 + 1)
#define BLOCK 16
#define BLOCKS (RANGE / BLOCK)

typedef struct {
  uint pairs[TILE * TILE_PITCH];
  ushort block_minima[TILE * BLOCKS];
  ushort best[TILE];
} tile_of_sums;

typedef ushort __attribute__((may_alias)) half_of_pair;

INLINE __local const half_of_pair* sums_of(__local const tile_of_sums* tile, int pixel) {
  return (__local const half_of_pair*)(tile->pairs + pixel * TILE_PITCH);
}

// Notes the lowest of a block's sums, counting only those inside the range.
INLINE void note_block(__local tile_of_sums* tile, int pixel, int block, const uint* pairs,
                       int disparities) {
  const int inside = disparities - block * BLOCK;
  uint lowest = pair_of(NO_SUM);
  if (inside >= BLOCK) {
#pragma unroll
    for (int i = 0; i < BLOCK / 2; ++i)
      lowest = pair_min(lowest, pairs[i]);
  } else {
#pragma unroll
    for (int i = 0; i < BLOCK / 2; ++i)
      if (2 * i < inside)
        lowest = pair_min(lowest, 2 * i + 1 < inside ? pairs[i] : pairs[i] | 0xFFFF0000u);
  }
  tile->block_minima[block * TILE + pixel] = min(lowest & 0xFFFF, lowest >> 16);
}

// Only the blocks beside the winner are read sum by sum.
INLINE uint pick_winner(__local tile_of_sums* tile, int pixel, wta_params prm) {
  __local const half_of_pair* sums = sums_of(tile, pixel);
  uint best_block = UINT_MAX;
  for (uint block = 0; block < BLOCKS; ++block)
    best_block = min(best_block, (uint)tile->block_minima[block * TILE + pixel] << 16 | block);
  const uint best = best_block >> 16;
  const int start = (best_block & 0xFFFF) * BLOCK;
  int winner = start;
#pragma unroll
  for (int i = BLOCK - 1; i >= 0; --i)
    if (sums[start + i] == best)
      winner = start + i;

  const int below = max(winner - 1, 0);
  const int above = min(winner + 1, prm.disparities - 1);
  uint rival = NO_SUM;
  for (int block = 0; block < BLOCKS; ++block)
    if (block != below / BLOCK && block != above / BLOCK)
      rival = min(rival, (uint)tile->block_minima[block * TILE + pixel]);
  const int before = below / BLOCK * BLOCK;
  const int after = min(above / BLOCK * BLOCK + BLOCK, prm.disparities) - 1;
#pragma unroll
  for (int i = 0; i < BLOCK - 1; ++i) {
    if (before + i < below)
      rival = min(rival, (uint)sums[before + i]);
    if (after - i > above)
      rival = min(rival, (uint)sums[after - i]);
  }
  tile->best[pixel] = best;
  return packed_winner(prm, winner, best, sums[below], sums[above], rival);
}

// Needs the tile's sums and block minima. `first` is the tile's first column. `other_view` must
// start as all ones; it gets sum << 16 | disparity, and may be null.
INLINE void pick_winners(__local tile_of_sums* tile, int first, int width, int min_disparity,
                         wta_params prm, __global uint* winners, __global uint* other_view) {
  const int item = get_local_id(0);
  const int pixels = min(TILE, width - first);
  if (item < pixels)
    winners[first + item] = pick_winner(tile, item, prm);
  if (!other_view)
    return;

  // A pixel of the other view is a diagonal of the tile. The last items go first, as they were
  // idle above.
  for (int diagonal = TILE_ITEMS - 1 - item; diagonal < pixels + prm.disparities - 1;
       diagonal += TILE_ITEMS) {
    const int skew = diagonal - (pixels - 1); // disparity minus pixel
    const int column = matched_column(first, min_disparity + skew, width);
    if (column < 0 || column >= width)
      continue;
    const int end = min(pixels, prm.disparities - skew);
    uint lowest = UINT_MAX;
#pragma unroll 8
    for (int pixel = max(0, -skew); pixel < end; ++pixel)
      lowest = min(lowest, sums_of(tile, pixel)[pixel + skew] * 0x10000u + pixel);
    atomic_min(&other_view[column],
               (lowest & 0xFFFF0000u) | ((lowest & 0xFFFF) + skew) * SIXTEENTHS);
  }
}
)CL"
