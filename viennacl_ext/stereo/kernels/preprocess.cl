R"CL(
// Turns an input image of PIXELs into the planes that the matchers read.

#define JOINED(a, b) a##b
#define LOAD(T) JOINED(load_, T)

// Gathers the bits that any unmasked pixel has set. A work-group takes a row.
__kernel void find_used_bits(IMAGE(const PIXEL, pixels), IMAGE(const uchar, mask), int width,
                             __global uint* used_bits) {
  __local uint row_bits;
  const int y = get_group_id(1);
  if (get_local_id(0) == 0)
    row_bits = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint bits = 0;
  for (int x = get_local_id(0); x < width; x += get_local_size(0))
    if (!mask || ROW(mask, y)[x])
      bits |= ROW(pixels, y)[x];
  atomic_or(&row_bits, bits);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0)
    atomic_or(used_bits, row_bits);
}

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
INLINE span level_of(span pixel, int depth) {
  pixel = span_min(pixel, (span)((1 << depth) - 1));
  return depth <= 14 ? pixel << (span)(14 - depth) : pixel >> (span)(depth - 14);
}

// Writes the levels blurred by [1 2 1] along the row, and the guide. A depth of 0 stands for that
// of `used_bits`. An item takes a span.
__kernel void prepare_planes(IMAGE(const PIXEL, pixels), IMAGE(const uchar, mask), int width,
                             int height, int depth, __global const uint* used_bits, int mirrored,
                             IMAGE(ushort, blurred), IMAGE(ushort, guide)) {
  FOR_MY_SPAN(width, height);
  if (depth == 0)
    depth = 32 - clz(*used_bits | 255);

  const int source = mirrored ? width - SPAN - x : x;
  const span before = level_of(LOAD(PIXEL)(ROW(pixels, y), source - 1, width), depth);
  const span level = level_of(LOAD(PIXEL)(ROW(pixels, y), source, width), depth);
  const span after = level_of(LOAD(PIXEL)(ROW(pixels, y), source + 1, width), depth);
  const span blur = before + level + level + after;
  span intensity = level >> 6;
  if (mask)
    intensity |= load_uchar(ROW(mask, y), source, width) == (span)0 ? (span)MASKED : (span)0;

  store_ushort(ROW(blurred, y), x, width, mirrored ? REVERSED(blur) : blur);
  store_ushort(ROW(guide, y), x, width, mirrored ? REVERSED(intensity) : intensity);
}
)CL"
