R"CL(
// Grey pyramids of 16 bits. Each level has a margin of MARGIN pixels that repeat its border; an
// item takes a pixel, margin included. `level` is the image with its margin.

#define FOR_MY_LEVEL_PIXELS(width, height)                                                         \
  FOR_MY_PIXELS ((width) + 2 * MARGIN, (height) + 2 * MARGIN)

INLINE int inside(int with_margin, int size) {
  return GREATER(0, LESSER(with_margin - MARGIN, size - 1));
}

// A frame's `tone` says how its values became the pyramid's: (value - darkest) * gain / 256.
typedef struct {
  int darkest;
  int gain;
} tone;
#define GAIN_OF_BYTES (257 * 256)

__kernel void take_bytes(IMAGE(const uchar, frame), int pixel_bytes, int red, int width, int height,
                         OUTPUT_IMAGE(ushort, level), __global tone* restrict tones, int slot) {
  if (get_global_id(0) == 0 && get_global_id(1) == 0)
    tones[slot] = (tone){0, GAIN_OF_BYTES};
  FOR_MY_LEVEL_PIXELS (width, height) {
    __global const uchar* pixel = ROW(frame, inside(y, height)) + inside(x, width) * pixel_bytes;
    ROW(level, y)[x] = 257 * luma_of(pixel, red);
  }
}

// Raises `extremes`, which start at 0, to the brightest value and to 65535 less the darkest; then
// the same for the medians of three pixels in a row, which a hot or dead pixel does not move. The
// items of a row of the launch share a row of the frame. Masked pixels, if there is a mask, are
// left out.
__kernel void find_extremes(IMAGE(const ushort, frame), IMAGE(const uchar, mask), int width,
                            int height, __global int* extremes) {
  const int y = get_global_id(1);
  if (y >= height)
    return;
  int4 most = 0;
  for (int x = get_global_id(0); x < width; x += get_global_size(0)) {
    if (mask && !ROW(mask, y)[x])
      continue;
    const int own = ROW(frame, y)[x], first = GREATER(0, LESSER(x, width - 3));
#define KEPT(column) (mask && !ROW(mask, y)[column] ? own : ROW(frame, y)[column])
    const int a = KEPT(first), b = KEPT(LESSER(first + 1, width - 1)),
              c = KEPT(LESSER(first + 2, width - 1));
    const int median = GREATER(LESSER(a, b), LESSER(GREATER(a, b), c));
    const int4 found = (int4)(own, 65535 - own, median, 65535 - median);
    most = GREATER(most, found);
  }
  atomic_max(extremes, most.x);
  atomic_max(extremes + 1, most.y);
  atomic_max(extremes + 2, most.z);
  atomic_max(extremes + 3, most.w);
}

// Stretches the values in use to the whole range, but no further than bytes are: what a threshold
// takes for an edge must not depend on the camera's depth or offset.
__kernel void take_words(IMAGE(const ushort, frame), __global const int* extremes, int width,
                         int height, OUTPUT_IMAGE(ushort, level), __global tone* restrict tones,
                         int slot) {
  // Single pixels may widen the medians' range by a quarter at each end.
  const int leeway = (extremes[2] + extremes[3] - 65535) / 4;
  const int darkest = 65535 - LESSER(extremes[1], extremes[3] + leeway);
  const int brightest = LESSER(extremes[0], extremes[2] + leeway);
  const int range = GREATER(brightest - darkest, 255), gain = 65535 * 256 / range;
  if (get_global_id(0) == 0 && get_global_id(1) == 0)
    tones[slot] = (tone){darkest, gain};
  FOR_MY_LEVEL_PIXELS (width, height) {
    const int value = ROW(frame, inside(y, height))[inside(x, width)] - darkest;
    ROW(level, y)[x] = GREATER(0, LESSER(value, range)) * gain / 256;
  }
}

INLINE uint blurred_along(__global const ushort* first) {
  return first[0] + 3 * (first[1] + first[2]) + first[3];
}

// A pixel lies in the middle of 2x2 finer ones, and is their binomial mean with those around.
__kernel void halve(IMAGE(const ushort, finer), int width, int height,
                    OUTPUT_IMAGE(ushort, level)) {
  FOR_MY_LEVEL_PIXELS (width, height) {
    __global const ushort* corner =
        ROW(finer, 2 * inside(y, height) + MARGIN - 1) + 2 * inside(x, width) + MARGIN - 1;
    const uint middle =
        blurred_along(corner + finer_pitch) + blurred_along(corner + 2 * finer_pitch);
    const uint outer = blurred_along(corner) + blurred_along(corner + 3 * finer_pitch);
    ROW(level, y)[x] = (outer + 3 * middle + 32) / 64;
  }
}
)CL"
