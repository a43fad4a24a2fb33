R"CL(
// Loops and arithmetic that the library's kernels share. They are not in the prelude, where their
// names could clash with those in users' kernels.

// Unrolled, so that arrays indexed by `i` stay in registers.
#define FOR_UP_TO(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)
// Deals `count` tasks to the ITEMS items of a group.
#define FOR_MY_SHARE(i, count) for (int i = get_local_id(0); i < (count); i += ITEMS)

// OpenCL's own clamp(), length() and the like are calls on some CPU drivers.
INLINE int clamped(int value, int low, int high) {
  return GREATER(low, LESSER(value, high));
}

INLINE int clamped_index(int index, int count) {
  return clamped(index, 0, count - 1);
}

INLINE float squared(float2 vector) {
  return vector.x * vector.x + vector.y * vector.y;
}

// Keys's cubic with a = -sharpness, for the four pixels round a point `t` past the second.
INLINE float4 cubic_weights(float t, float sharpness) {
  const float s = 1 - t;
  return (float4)(-sharpness * t * s * s, ((2 - sharpness) * t - (3 - sharpness)) * t * t + 1,
                  ((2 - sharpness) * s - (3 - sharpness)) * s * s + 1, -sharpness * s * t * t);
}
)CL"
