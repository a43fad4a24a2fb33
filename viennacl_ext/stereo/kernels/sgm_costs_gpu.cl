R"CL(
// Fills the cost volume. An item takes 16 disparities of 4 neighbouring cells, which between them
// need only 19 features of the other image.

#define NIBBLES(value) ((value)*0x11111111u)

INLINE uint octet_of_costs(uint feature, const uint* candidates, cost_params prm, bool all_seen) {
  uint octet = 0;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const uint hamming = popcount((feature ^ candidates[i]) & 0xFFFFFF);
    const uint cost = min(
        min(hamming + abs_diff(feature >> 24, candidates[i] >> 24), hamming + prm.gradient_limit),
        (uint)MAX_COST);
    octet += (all_seen || candidates[i] >> 24 ? cost : prm.neutral) << 4 * i;
  }
  return feature >> 24 ? octet : NIBBLES(prm.neutral);
}

INLINE uint padding_of(int octet, int disparities) {
  const int inside = disparities - 8 * octet;
  return inside >= 8 ? 0 : NIBBLES(MAX_COST) << 4 * max(inside, 0);
}

INLINE void store_costs(const uint* features, const uint* candidates, int block, cost_params prm,
                        bool all_seen, __global uint2* costs) {
  const uint2 padding =
      (uint2)(padding_of(2 * block, prm.disparities), padding_of(2 * block + 1, prm.disparities));
#pragma unroll
  for (int pixel = 0; pixel < 4; ++pixel)
    costs[pixel * (RANGE / 16)] =
        (uint2)(octet_of_costs(features[pixel], candidates + 3 - pixel, prm, all_seen),
                octet_of_costs(features[pixel], candidates + 11 - pixel, prm, all_seen)) |
        padding;
}

__kernel void compute_costs(__global const uint* reference, __global const uint* other, int margin,
                            strip part, grid cells, cost_params prm, __global uint2* costs) {
  const int block = get_global_id(0) % (RANGE / 16);
  const int x = (int)(get_global_id(0) / (RANGE / 16)) * 4 - GRID_MARGIN;
  const int y = get_global_id(1);
  if (x + GRID_MARGIN >= cells.pitch)
    return;

  const ulong row =
      (ulong)(part.first + min(y, part.rows - 1)) * (cells.width + 2 * margin) + margin;
  const int start =
      clamp(matched_column(x + 3, prm.min_disparity, cells.width), -RANGE - 3, cells.width);
  uint features[4], candidates[19];
  uint lowest = UINT_MAX;
#pragma unroll
  for (int i = 0; i < 4; ++i)
    features[i] = (reference + row + x)[i];
#pragma unroll
  for (int i = 0; i < 19; ++i) {
    candidates[i] = (other + row + start + block * 16)[i];
    lowest = min(lowest, candidates[i]);
  }

  costs += cell_of(cells, (int2)(x, y)) * (RANGE / 16) + block;
  if (lowest >> 24)
    store_costs(features, candidates, block, prm, true, costs);
  else
    store_costs(features, candidates, block, prm, false, costs);
}
)CL"
