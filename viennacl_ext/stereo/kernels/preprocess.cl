R"CL(
// Turns an input image of PIXELs into the planes that the matchers read.

#define JOINED(a, b) a##b
#define LOAD(T) JOINED(load_, T)

// 0, -1, 1, -2, 2, …
INLINE int outwards(int step) {
  return step % 2 ? -(step + 1) / 2 : step / 2;
}

// The pixel itself if it is not masked; else an unmasked one whose window could reach it.
INLINE PIXEL stand_in(IMAGE(const PIXEL, pixels), IMAGE(const uchar, mask), int x, int y, int width,
                      int height) {
  const int reach_x = 5, reach_y = 2;
  for (int j = 0; j <= 2 * reach_y; ++j)
    for (int i = 0; i <= 2 * reach_x; ++i) {
      const int u = x + outwards(i);
      const int v = y + outwards(j);
      if (u >= 0 && u < width && v >= 0 && v < height && ROW(mask, v)[u])
        return ROW(pixels, v)[u];
    }
  return 0;
}

// Afterwards what lay under a mask changes nothing, and the mask's outline is no feature.
__kernel void patch_masked(IMAGE(const PIXEL, pixels), IMAGE(const uchar, mask), int width,
                           int height, IMAGE(PIXEL, patched)) {
  FOR_MY_PIXELS (width, height)
    ROW(patched, y)[x] = stand_in(PASS_IMAGE(pixels), PASS_IMAGE(mask), x, y, width, height);
}

// Levels have 14 bits whatever the input's depth, so that a sum of four fits a span.
INLINE span level_of(span pixel, int2 window) {
  const int offset = window.x, depth = window.y;
  pixel = span_min(span_max(pixel, (span)offset) - (span)offset, (span)((1 << depth) - 1));
  return depth <= 14 ? pixel << (span)(14 - depth) : pixel >> (span)(depth - 14);
}

// Writes the levels blurred by [1 2 1] along the row, and the guide. A `range` that was found
// replaces the `stated` offset and depth. An item takes a span.
__kernel void prepare_planes(IMAGE(const PIXEL, pixels), IMAGE(const uchar, mask), int width,
                             int height, int2 stated, __global const int4* range, int mirrored,
                             IMAGE(ushort, blurred), IMAGE(ushort, guide)) {
  FOR_MY_SPAN(width, height);
  const int2 window = range ? (*range).zw : stated;

  const int source = mirrored ? width - SPAN - x : x;
  const span before = level_of(LOAD(PIXEL)(ROW(pixels, y), source - 1, width), window);
  const span level = level_of(LOAD(PIXEL)(ROW(pixels, y), source, width), window);
  const span after = level_of(LOAD(PIXEL)(ROW(pixels, y), source + 1, width), window);
  const span blur = before + level + level + after;
  span intensity = level >> 6;
  if (mask)
    intensity |= load_uchar(ROW(mask, y), source, width) == (span)0 ? (span)MASKED : (span)0;

  store_ushort(ROW(blurred, y), x, width, mirrored ? REVERSED(blur) : blur);
  store_ushort(ROW(guide, y), x, width, mirrored ? REVERSED(intensity) : intensity);
}
)CL"
