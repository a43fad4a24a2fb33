R"CL(
// Marks what moves on its own. An item takes a pixel of the later left image.

#define MOVING_RADIUS 3
#define DECISIVE 2 // how many times more unlike a window must be to rule a place out

// The variance of the difference between the windows round a pixel and a place, over that of the
// pixel's own.
INLINE float unlikeness(IMAGE(const PIXEL, own), int2 here, IMAGE(const PIXEL, other), float2 place,
                        int2 size) {
  const int2 there = convert_int2(clamp(place + 0.5f, (float2)0, convert_float2(size)));
  const int middle = ROW(own, here.y)[here.x];
  float2 sums = 0, squares = 0;
  for (int dy = -MOVING_RADIUS; dy <= MOVING_RADIUS; ++dy) {
    __global const PIXEL* own_row = CLAMPED_ROW(own, here.y + dy, size.y);
    __global const PIXEL* other_row = CLAMPED_ROW(other, there.y + dy, size.y);
    for (int dx = -MOVING_RADIUS; dx <= MOVING_RADIUS; ++dx) {
      const int value = own_row[GREATER(0, LESSER(here.x + dx, size.x - 1))];
      const int seen = other_row[GREATER(0, LESSER(there.x + dx, size.x - 1))];
      const float2 differences = (float2)(value - seen, value - middle);
      sums += differences;
      squares += differences * differences;
    }
  }
  const float2 spreads =
      squares - sums * sums / ((2 * MOVING_RADIUS + 1) * (2 * MOVING_RADIUS + 1));
  return spreads.x / spreads.y;
}

INLINE bool is_in_image(float2 place, int2 size) {
  return place.x >= 0 && place.y >= 0 && place.x <= size.x - 1 && place.y <= size.y - 1;
}

// Where a still point was in the earlier left image; NaN if behind it.
INLINE float2 earlier_place(rectified_rig rig, const float* motion, float3 sight) {
  const float3 point = carried(motion, sight);
  return (float2)(rig.focal_x, rig.focal_y) * point.xy / (point.z > 0 ? point.z : NAN) +
         (float2)(rig.centre_x, rig.centre_y);
}

INLINE bool is_far_off(float2 found, float2 expected, float2 here, float tolerance) {
  const float2 miss = found - expected, way = expected - here;
  return dot(miss, miss) > tolerance * tolerance + 0.01f * dot(way, way);
}

// The sight in the same direction that, standing still, comes nearest to having been at `found`.
INLINE float3 still_sight(rectified_rig rig, const float* motion, float3 sight, float2 found) {
  const float2 seen = sight_of(rig, found.x, found.y, 0).xy;
  const float3 turned = rotated(motion, (float3)(sight.xy, 1)), shift = translation_of(motion);
  const float2 miss = seen * turned.z - turned.xy, per_z = shift.xy - seen * shift.z;
  return (float3)(sight.xy, fmax(dot(miss, per_z) / dot(per_z, per_z), 0));
}

// A pixel moves if its flow is not that of a still point, and the images rule out both ways in
// which that could be a mistake: a wrong flow, and a wrong disparity. Unrelated windows have an
// unlikeness of about 2.
__kernel void mark_moving(IMAGE(const PIXEL, earlier), IMAGE(const PIXEL, left),
                          IMAGE(const PIXEL, right), IMAGE(const float, disparity),
                          IMAGE(const float2, flow), int grid_shift, int2 size, rectified_rig rig,
                          rigid_motion motion, float tolerance, OUTPUT_IMAGE(uchar, moving)) {
#define UNLIKE(other, place)                                                                       \
  unlikeness(PASS_IMAGE(left), (int2)(x, y), other, other##_offset, other##_pitch, place, size)
  FOR_MY_PIXELS (size.x, size.y) {
    const float matched = ROW(disparity, y)[x];
    const float3 sight = sight_of(rig, x, y, matched);
    const float2 here = (float2)(x, y), if_still = earlier_place(rig, motion.at, sight);
    const float2 found = here + ROW(flow, y >> grid_shift)[x >> grid_shift];
    bool moves = is_in_image(if_still, size) && is_in_image(found, size) &&
                 is_far_off(found, if_still, here, tolerance) &&
                 DECISIVE * UNLIKE(earlier, found) < fmin(UNLIKE(earlier, if_still), 2);
    if (moves) {
      const float3 other = still_sight(rig, motion.at, sight, found);
      const float unmatched = other.z * rig.focal_x * rig.baseline - rig.disparity_offset;
      moves = is_far_off(found, earlier_place(rig, motion.at, other), here, tolerance) ||
              UNLIKE(right, (float2)(x - unmatched, y)) >
                  DECISIVE * UNLIKE(right, (float2)(x - matched, y));
    }
    ROW(moving, y)[x] = moves ? 255 : 0;
  }
}
)CL"
