R"CL(
// Adds up the families' volumes and picks the winners. A work-group takes a tile of a row, and an
// item loads blocks of 16 disparities.

#define TILE_BLOCKS (TILE * BLOCKS)

INLINE void add_block(uint4 block, uint* even, uint* odd) {
  const uint words[4] = {block.x, block.y, block.z, block.w};
#pragma unroll
  for (int w = 0; w < 4; ++w) {
    even[w] += even_bytes(words[w]);
    odd[w] += odd_bytes(words[w]);
  }
}

INLINE void load_totals(__local tile_of_sums* tile, __global const uint4* restrict sums,
                        ulong volume_blocks, int families, int pixels, int disparities) {
#pragma unroll
  for (int turn = 0; turn < (TILE_BLOCKS + TILE_ITEMS - 1) / TILE_ITEMS; ++turn) {
    const int i = turn * TILE_ITEMS + get_local_id(0);
    // Loads past the row's end are redirected rather than skipped, so that all can start at once.
    const int source = min(i, pixels * BLOCKS - 1);
    uint even[4] = {0, 0, 0, 0}, odd[4] = {0, 0, 0, 0};
#pragma unroll
    for (int family = 0; family < families; ++family)
      add_block(sums[family * volume_blocks + source], even, odd);
    if (TILE_BLOCKS % TILE_ITEMS != 0 && i >= TILE_BLOCKS)
      break;

    uint pairs[8];
#pragma unroll
    for (int w = 0; w < 4; ++w) {
      pairs[w / 2 * 4 + w % 2] = (even[w] & 0xFFFF) | odd[w] << 16;
      pairs[w / 2 * 4 + w % 2 + 2] = even[w] >> 16 | (odd[w] & 0xFFFF0000u);
    }
#pragma unroll
    for (int j = 0; j < 8; ++j)
      tile->pairs[i / BLOCKS * TILE_PITCH + i % BLOCKS * 8 + j] = pairs[j];
    note_block(tile, i / BLOCKS, i % BLOCKS, pairs, disparities);
  }
}

INLINE void feed_back(__local const tile_of_sums* tile, int pixels, __global uint* costs) {
  for (int i = get_local_id(0); i < pixels * (RANGE / 8); i += TILE_ITEMS) {
    const int pixel = i / (RANGE / 8);
    const uint before = costs[i];
    uint after = 0;
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      const uint loss = sums_of(tile, pixel)[i % (RANGE / 8) * 8 + j] - tile->best[pixel];
      after += min((before >> 4 * j & 15) + FEEDBACK(uint, loss), (uint)MAX_COST) << 4 * j;
    }
    costs[i] = after;
  }
}

// With `costs`, also feeds the totals back into them.
__kernel GROUP_SIZE(TILE_ITEMS,
                    1) void pick_path_winners(__global const uint4* restrict sums, int families,
                                              strip part, grid cells, int min_disparity,
                                              wta_params prm, IMAGE(uint, winners),
                                              IMAGE(uint, other_view), __global uint* costs) {
  __local tile_of_sums tile;
  const int first = get_group_id(0) * TILE;
  const int pixels = min(TILE, cells.width - first);
  const ulong cell = cell_of(cells, (int2)(first, get_group_id(1)));
  const int y = part.first + get_group_id(1);

  sums += cell * BLOCKS;
  if (families == 2)
    load_totals(&tile, sums, volume_cells(cells) * BLOCKS, 2, pixels, prm.disparities);
  else
    load_totals(&tile, sums, volume_cells(cells) * BLOCKS, 4, pixels, prm.disparities);
  barrier(CLK_LOCAL_MEM_FENCE);
  pick_winners(&tile, first, cells.width, min_disparity, prm, ROW(winners, y),
               other_view ? ROW(other_view, y) : 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (costs)
    feed_back(&tile, pixels, costs + cell * (RANGE / 8));
}
)CL"
