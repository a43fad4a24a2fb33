R"CL(
// Fills the cost volume. An item takes 16 disparities of 4 neighbouring cells, which between them
// need only 19 features of the other image.

#define CANDIDATES 19
#define NIBBLES(value) ((value)*0x11111111u)

INLINE uint gradient_in(uint feature) {
  return feature >> 24;
}

// Candidates j and j + 4 are worked on as a pair.
INLINE uint octet_of_costs(uint feature, const uint* candidates, cost_params prm) {
  uint octet = 0;
#pragma unroll
  for (int j = 0; j < 4; ++j) {
    const uint low = candidates[j], high = candidates[j + 4];
    const uint hamming =
        popcount((feature ^ low) & 0xFFFFFF) + popcount((feature ^ high) & 0xFFFFFF) * 0x10000u;
    const uint slope = byte_pair_distance(pair_of(gradient_in(feature)),
                                          gradient_in(low) + gradient_in(high) * 0x10000u);
    octet += capped_pair_sum(hamming, small_pair_min(slope, pair_of(prm.gradient_limit)),
                             pair_of(MAX_COST)) *
             (1u << 4 * j);
  }
  return octet;
}

// The nibbles of an octet whose pixel or candidate is masked or outside its image.
INLINE uint unseen_in(uint feature, const uint* candidates) {
  uint unseen = 0;
#pragma unroll
  for (int i = 0; i < 8; ++i)
    unseen |= gradient_in(candidates[i]) ? 0 : 15u << 4 * i;
  return gradient_in(feature) ? unseen : UINT_MAX;
}

INLINE uint padding_of(int octet, int disparities) {
  const int inside = disparities - 8 * octet;
  return inside >= 8 ? 0 : NIBBLES(MAX_COST) << 4 * max(inside, 0);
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
  uint features[4], candidates[CANDIDATES];
  uint lowest = UINT_MAX;
#pragma unroll
  for (int i = 0; i < 4; ++i)
    lowest = min(lowest, features[i] = (reference + row + x)[i]);
#pragma unroll
  for (int i = 0; i < CANDIDATES; ++i)
    lowest = min(lowest, candidates[i] = (other + row + start + block * 16)[i]);

  uint2 found[4];
#pragma unroll
  for (int pixel = 0; pixel < 4; ++pixel)
    found[pixel] = (uint2)(octet_of_costs(features[pixel], candidates + 3 - pixel, prm),
                           octet_of_costs(features[pixel], candidates + 11 - pixel, prm));
  if (gradient_in(lowest) == 0) {
#pragma unroll
    for (int pixel = 0; pixel < 4; ++pixel) {
      const uint2 unseen = (uint2)(unseen_in(features[pixel], candidates + 3 - pixel),
                                   unseen_in(features[pixel], candidates + 11 - pixel));
      found[pixel] = (found[pixel] & ~unseen) | (NIBBLES(prm.neutral) & unseen);
    }
  }

  const uint2 padding =
      (uint2)(padding_of(2 * block, prm.disparities), padding_of(2 * block + 1, prm.disparities));
  costs += cell_of(cells, (int2)(x, y)) * (RANGE / 16) + block;
#pragma unroll
  for (int pixel = 0; pixel < 4; ++pixel)
    costs[pixel * (RANGE / 16)] = found[pixel] | padding;
}
)CL"
