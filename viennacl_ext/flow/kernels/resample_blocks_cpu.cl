R"CL(
// resample_nodes for a CPU, where nodes are at least BLOCK pixels of the field apart. Then the
// pixels of a block have the same 4x4 nodes around them, and a vector holds one value of each. An
// item takes a row of blocks.

#define BLOCK 4
#define VOTERS 16
#define NEAREST_VOTER 5
#define MIDDLE (BLOCK + 1) // the pixel up and left of the block's middle

typedef struct {
  float16 x, y, weight;
} block_vote;

typedef struct __attribute__((packed, may_alias)) {
  ushort4 pixels;
} pixel_row;

typedef struct __attribute__((packed, may_alias)) {
  float8 flows;
} block_row;

// It may reach into the level's margin.
INLINE float16 block_at(__global const ushort* corner, int pitch) {
#define PIXEL_ROW(y) ((__global const pixel_row*)(corner + (y)*pitch))->pixels
  const ushort16 pixels = (ushort16)(PIXEL_ROW(0), PIXEL_ROW(1), PIXEL_ROW(2), PIXEL_ROW(3));
  return CONVERTED(float16, CONVERTED(int16, pixels));
}

// Bilinear, with its corner at any point.
INLINE float16 other_block(lattice l, frame_pair frames, float x, float y) {
  x = clamped_float(x + BLOCK, 0, l.width + BLOCK),
  y = clamped_float(y + BLOCK, 0, l.height + BLOCK);
  const int column = (int)x, row = (int)y;
  __global const ushort* corner = frames.other + (row - BLOCK) * l.pitch + column - BLOCK;
  x -= column, y -= row;
  const float16 upper = (1 - x) * block_at(corner, l.pitch) + x * block_at(corner + 1, l.pitch);
  corner += l.pitch;
  const float16 lower = (1 - x) * block_at(corner, l.pitch) + x * block_at(corner + 1, l.pitch);
  return (upper + y * (lower - upper)) * frames.gain + frames.offset;
}

// Lists the voters from the least of their `values` to the greatest.
INLINE void sort_voters(const float* values, uchar* order) {
  // Keys that are ordered as the floats are, and differ in their lowest bits.
  const int16 bits = *(const int16*)values;
  const int16 keys = (bits ^ (bits >> 31 & INT_MAX)) & -VOTERS |
                     (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  int16 ranks = 0;
  FOR_UP_TO (i, VOTERS)
    ranks -= keys > ((const int*)&keys)[i]; // a vector's true is -1
  FOR_UP_TO (i, VOTERS)
    order[((const int*)&ranks)[i]] = i;
}

// Each pixel's vote at which half of its `total` weight is reached.
#define WEIGHTED_MEDIAN(all, axis, order, total, median)                                           \
  do {                                                                                             \
    float16 wanting = 0.5f * (total);                                                              \
    FOR_UP_TO (i, VOTERS) {                                                                        \
      median = wanting > 0 ? all[order[i]].axis : median;                                          \
      wanting -= all[order[i]].weight;                                                             \
    }                                                                                              \
  } while (0)

INLINE float16 block_closeness(block_vote vote, block_vote centre, blend_params prm) {
  const float16 dx = vote.x - centre.x, dy = vote.y - centre.y;
  return prm.radius * prm.radius - (dx * dx + dy * dy);
}

// As robust_mean; pixels whose votes agree keep their weights and their centre. Gathers and sorts
// for each pixel would be slow, so a voter's target and rank go by its vote in the block's middle.
INLINE block_vote block_mean(block_vote* all, blend_params prm, lattice field, frame_pair frames,
                             int left, int top, float16 own) {
  block_vote centre = all[NEAREST_VOTER];
  float16 least = 0;
  for (int i = 0; i < VOTERS; ++i) {
    const float16 close = block_closeness(all[i], centre, prm);
    least = LESSER(least, close);
  }
  const int16 disputed = least < 0;
  if (ANY(CONVERTED(short16, disputed))) {
    float middles[2][VOTERS] __attribute__((aligned(64)));
    float16 total = 0;
    for (int i = 0; i < VOTERS; ++i) {
      const float x = 0.5f * (ELEMENT(all[i].x, MIDDLE) + ELEMENT(all[i].x, MIDDLE + BLOCK + 1));
      const float y = 0.5f * (ELEMENT(all[i].y, MIDDLE) + ELEMENT(all[i].y, MIDDLE + BLOCK + 1));
      middles[0][i] = x, middles[1][i] = y;
      const float16 miss =
          (other_block(field, frames, left + x, top + y) - own) * (1 / prm.mismatch);
      total += all[i].weight *= disputed ? prm.least_match + FALLING(miss * miss) : (float16)1;
    }
    uchar order[2][VOTERS];
    block_vote median = centre;
    sort_voters(middles[0], order[0]);
    sort_voters(middles[1], order[1]);
    WEIGHTED_MEDIAN(all, x, order[0], total, median.x);
    WEIGHTED_MEDIAN(all, y, order[1], total, median.y);
    centre.x = disputed ? median.x : centre.x;
    centre.y = disputed ? median.y : centre.y;
  }

  block_vote sums = {0, 0, 1e-30f};
  for (int i = 0; i < VOTERS; ++i) {
    const float16 close = block_closeness(all[i], centre, prm);
    const float16 weight = all[i].weight * GREATER(close, (float16)0);
    sums.x += weight * (all[i].x - centre.x);
    sums.y += weight * (all[i].y - centre.y);
    sums.weight += weight;
  }
  centre.x += sums.x / sums.weight;
  centre.y += sums.y / sums.weight;
  return centre;
}

INLINE void store_block(lattice field, int left, int top, block_vote found,
                        __global float2* flows) {
  if (left >= 0 && top >= 0 && left + BLOCK <= field.width && top + BLOCK <= field.height) {
    FOR_UP_TO (row, BLOCK) {
      const float4 x = ((float4*)&found.x)[row], y = ((float4*)&found.y)[row];
      ((__global block_row*)(flows + (top + row) * field.width + left))->flows =
          (float8)(x.s0, y.s0, x.s1, y.s1, x.s2, y.s2, x.s3, y.s3);
    }
    return;
  }
  for (int i = 0; i < BLOCK * BLOCK; ++i) {
    const int x = left + i % BLOCK, y = top + i / BLOCK;
    if (x >= 0 && y >= 0 && x < field.width && y < field.height)
      flows[y * field.width + x] = (float2)(ELEMENT(found.x, i), ELEMENT(found.y, i));
  }
}

// The first block starts `lead` pixels before the field, along both axes.
__kernel void resample_node_blocks(lattice shape, __global const node* nodes, int direction,
                                   lattice field_shape, __global const ushort* pixels,
                                   __global const int2* tones, blend_params blend, int lead,
                                   __global float2* restrict flows) {
  const lattice l = shape, field = field_shape; // PoCL would read them again after every store
  const blend_params prm = blend;
  const frame_pair frames = frames_of(field, pixels, tones, direction);
  const float scale = ratio_of_levels(l, field), per_node = 1.0f / l.stride;
  const float per_spread = per_node * per_node / (prm.spread * prm.spread);
  const float16 across = (float16)(0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3);
  const float16 down = (float16)((float4)0, (float4)1, (float4)2, (float4)3);
  const int top = get_global_id(0) * BLOCK - lead;

  for (int left = -lead; left < field.width; left += BLOCK) {
    const float2 corner = rescaled((float2)(left, top), 1 / scale);
    const float2 place = (corner - node_centre(l, 0, 0)) * per_node;
    const int first_column = (int)(place.x + 1) - 2, first_row = (int)(place.y + 1) - 2;
    const float16 own = GREY_STEP * block_at(frames.own + top * field.pitch + left, field.pitch);
    const float16 x = corner.x + across * (1 / scale), y = corner.y + down * (1 / scale);

    block_vote all[VOTERS];
    FOR_UP_TO (i, VOTERS) {
      const int column = clamped(first_column + i % 4, 0, l.columns - 1);
      const int row = clamped(first_row + i / 4, 0, l.rows - 1);
      __global const node* voter = nodes + (direction * l.rows + row) * l.columns + column;
      const float2 centre = node_centre(l, column, row);
      const float16 dx = x - centre.x, dy = y - centre.y;
      all[i].x = (voter->flow.x + voter->slope.x * dx + voter->slope.z * dy) * scale;
      all[i].y = (voter->flow.y + voter->slope.y * dx + voter->slope.w * dy) * scale;
      const float16 contrast = (own - voter->guide) * (1 / prm.contrast);
      const float16 apart = (dx * dx + dy * dy) * per_spread, unlike = contrast * contrast;
      all[i].weight =
          (prm.doubted_weight + voter->trust) * FALLING(apart + unlike + apart * unlike);
    }
    store_block(field, left, top, block_mean(all, prm, field, frames, left, top, own), flows);
  }
}
)CL"
