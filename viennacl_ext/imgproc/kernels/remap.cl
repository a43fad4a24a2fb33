R"CL(
// Bilinear sampling of an image of CHANNELS samples a pixel. An item takes a pixel of the output.

typedef struct {
  SAMPLE at[CHANNELS];
} pixel;

INLINE pixel sampled(IMAGE(const pixel, source), int width, int height, float2 point,
                     pixel outside) {
  if (!(point.x >= 0 && point.y >= 0 && point.x <= width - 1 && point.y <= height - 1))
    return outside;
  const int left = (int)point.x, top = (int)point.y;
  const float2 past = point - (float2)(left, top);
  // A pixel of weight 0 is not read, as it may be NaN or lie outside.
  const int right = left + (past.x > 0);
  __global const pixel *upper = ROW(source, top), *lower = ROW(source, top + (past.y > 0));
  pixel blend;
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) {
    const float2 first = (float2)(upper[left].at[c], lower[left].at[c]);
    const float2 between =
        first + past.x * ((float2)(upper[right].at[c], lower[right].at[c]) - first);
    blend.at[c] = (SAMPLE)(between.x + past.y * (between.y - between.x) + ROUNDING);
  }
  return blend;
}

// A cell of `places` covers a square of 2^grid_shift pixels. With `relative`, it holds their
// offset.
__kernel void remap(IMAGE(const pixel, source), int source_width, int source_height,
                    IMAGE(const float2, places), int grid_shift, int relative, int width,
                    int height, pixel outside, OUTPUT_IMAGE(pixel, target)) {
  FOR_MY_PIXELS (width, height) {
    const float2 point = relative * (float2)(x, y) + ROW(places, y >> grid_shift)[x >> grid_shift];
    ROW(target, y)[x] = sampled(PASS_IMAGE(source), source_width, source_height, point, outside);
  }
}
)CL"
