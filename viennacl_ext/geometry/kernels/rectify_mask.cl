R"CL(
// Carries a mask over a raw image to the rectified one. An item takes a pixel of the result.

#define KEPT 255

INLINE float2 kept_in_column(__global const uchar* upper, __global const uchar* lower, int x) {
  return (float2)(upper[x] ? KEPT : 0, lower[x] ? KEPT : 0);
}

// A pixel stays if the masked ones among its four bilinear taps weigh less than half a grey level.
// Wherever the border mask is set, the map lies inside the raw image.
__kernel void rectify_mask(IMAGE(const uchar, raw_mask), IMAGE(const float2, map),
                           IMAGE(const uchar, border_mask), int2 size, OUTPUT_IMAGE(uchar, mask)) {
  FOR_MY_PIXELS (size.x, size.y) {
    bool stays = ROW(border_mask, y)[x];
    if (stays) {
      const float2 point = ROW(map, y)[x];
      const int left = (int)point.x, top = (int)point.y;
      const float2 past = point - (float2)(left, top);
      __global const uchar *upper = ROW(raw_mask, top), *lower = ROW(raw_mask, top + (past.y > 0));
      const float2 first = kept_in_column(upper, lower, left);
      const float2 between =
          first + past.x * (kept_in_column(upper, lower, left + (past.x > 0)) - first);
      stays = between.x + past.y * (between.y - between.x) + 0.5f >= KEPT;
    }
    ROW(mask, y)[x] = stays ? KEPT : 0;
  }
}
)CL"
