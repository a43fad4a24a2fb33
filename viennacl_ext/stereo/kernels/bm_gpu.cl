R"CL(
// Block matching for GPUs. A work-group takes a tile of columns down a band of rows, and keeps the
// blocks' sums of absolute differences in local memory: each row adds the differences that enter
// the blocks and takes away those that leave. An item updates 4 disparities of RUN pixels.

#define RADIUS (BLOCK_SIZE / 2)
#define RUN (TILE < 16 ? TILE : 16)
#define RUN_COLUMNS (RUN + BLOCK_SIZE - 1)

// Follows a row from left to right, holding the four candidates of the current pixel as two pairs.
typedef struct {
  __global const uchar* reference;
  __global const uchar* other;
  uint2 candidates;
} row_reader;

INLINE row_reader open_row(__global const uchar* reference, __global const uchar* other) {
  const row_reader reader = {reference, other, (uint2)(other[1] | other[2] << 16, other[3])};
  return reader;
}

INLINE uint2 next_differences(row_reader* reader, int column) {
  const uint2 old = reader->candidates;
  const uint2 now = (uint2)(old.x * 0x10000u + reader->other[-column], straddling(old.x, old.y));
  const uint pixel = pair_of(reader->reference[column]);
  reader->candidates = now;
  return (uint2)(byte_pair_distance(now.x, pixel), byte_pair_distance(now.y, pixel));
}

// `entering` and `leaving` are the offsets of rows. A change may be negative and borrow from the
// other half of its pair, but the borrows cancel, as the sums themselves never are.
INLINE void move_blocks_down(__local tile_of_sums* tile, __global const uchar* reference,
                             __global const uchar* other, ulong entering, ulong leaving,
                             bool anything_leaves, int first, int width, int min_disparity) {
  for (int task = get_local_id(0); task < RANGE / 4 * (TILE / RUN); task += TILE_ITEMS) {
    const int quad = task % (RANGE / 4);
    const int pixel = task / (RANGE / 4) * RUN;
    const int x = first + pixel - RADIUS;
    const int column =
        clamp(matched_column(x, min_disparity + 4 * quad, width), -4, width + RUN_COLUMNS);
    row_reader added = open_row(reference + entering + x, other + entering + column);
    row_reader removed = open_row(reference + leaving + x, other + leaving + column);

    uint2 changes[RUN_COLUMNS];
    uint2 change = 0;
#pragma unroll
    for (int i = 0; i < RUN_COLUMNS; ++i) {
      changes[i] = next_differences(&added, i);
      if (anything_leaves)
        changes[i] -= next_differences(&removed, i);
      change += changes[i];
      const int done = i - (BLOCK_SIZE - 1);
      if (done >= 0) {
        __local uint* sums = tile->pairs + (pixel + done) * TILE_PITCH + 2 * quad;
        sums[0] += change.x;
        sums[1] += change.y;
        change -= changes[done];
      }
    }
  }
}

__kernel GROUP_SIZE(TILE_ITEMS, 1) void match_blocks(__global const uchar* reference,
                                                     __global const uchar* other, int margin,
                                                     int width, int height, int band_rows,
                                                     int min_disparity, wta_params prm,
                                                     IMAGE(uint, winners),
                                                     IMAGE(uint, other_view)) {
  __local tile_of_sums tile;
  const int first = get_group_id(0) * TILE;
  const int top = get_group_id(1) * band_rows;
  const int bottom = min(top + band_rows, height);
  const ulong pitch = width + 2 * margin;
#define ROW_AT(y) (clamp(y, 0, height - 1) * pitch + margin)

  for (int i = get_local_id(0); i < TILE * TILE_PITCH; i += TILE_ITEMS)
    tile.pairs[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int y = top - RADIUS - 1; y < top + RADIUS; ++y)
    move_blocks_down(&tile, reference, other, ROW_AT(y), ROW_AT(y), false, first, width,
                     min_disparity);

  for (int y = top; y < bottom; ++y) {
    move_blocks_down(&tile, reference, other, ROW_AT(y + RADIUS), ROW_AT(y - RADIUS - 1), true,
                     first, width, min_disparity);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < TILE * BLOCKS; i += TILE_ITEMS) {
      uint pairs[BLOCK / 2];
#pragma unroll
      for (int j = 0; j < BLOCK / 2; ++j)
        pairs[j] = tile.pairs[i % TILE * TILE_PITCH + i / TILE * (BLOCK / 2) + j];
      note_block(&tile, i % TILE, i / TILE, pairs, prm.disparities);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    pick_winners(&tile, first, width, min_disparity, prm, ROW(winners, y), ROW(other_view, y));
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#undef ROW_AT
}
)CL"
