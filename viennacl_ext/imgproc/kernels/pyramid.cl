R"CL(
// Grey pyramids of 16 bits. Each level has a margin of MARGIN pixels that repeat its border; an
// item takes a pixel, margin included. `level` is the image with its margin.

#define FOR_MY_LEVEL_PIXELS(width, height)                                                         \
  FOR_MY_PIXELS ((width) + 2 * MARGIN, (height) + 2 * MARGIN)

INLINE int inside(int with_margin, int size) {
  return GREATER(0, LESSER(with_margin - MARGIN, size - 1));
}

// Sets this item's pixels of `level` to `value`, an expression in `column` and `row` of the image.
// On a CPU the loop leaves out the margins at its ends, so that it can be vectorised.
#if SPAN == 1
#define WRITE_LEVEL(value)                                                                         \
  FOR_MY_LEVEL_PIXELS (width, height) {                                                            \
    const int column = inside(x, width), row = inside(y, height);                                  \
    ROW(level, y)[x] = (value);                                                                    \
  }
#else
#define WRITE_LEVEL(value)                                                                         \
  do {                                                                                             \
    const int row = inside(get_global_id(1), height);                                              \
    __global ushort* own = ROW(level, get_global_id(1)) + MARGIN;                                  \
    for (int column = 0; column < width; ++column)                                                 \
      own[column] = (value);                                                                       \
    for (int i = 0; i < MARGIN; ++i)                                                               \
      own[-1 - i] = own[0], own[width + i] = own[width - 1];                                       \
  } while (0)
#endif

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
  if (SPAN > 1 && pixel_bytes == 1) {
    WRITE_LEVEL(257 * ROW(frame, row)[column]);
  } else {
    WRITE_LEVEL(257 * luma_of(ROW(frame, row) + column * pixel_bytes, red));
  }
}

// Stretches the values in use to the whole range, but no further than bytes are: what a threshold
// takes for an edge must not depend on the camera's depth or offset.
__kernel void take_words(IMAGE(const ushort, frame), __global const int4* in_use, int width,
                         int height, OUTPUT_IMAGE(ushort, level), __global tone* restrict tones,
                         int slot) {
  const int darkest = (*in_use).x, brightest = (*in_use).y;
  const int range = GREATER(brightest - darkest, 255), gain = 65535 * 256 / range;
  if (get_global_id(0) == 0 && get_global_id(1) == 0)
    tones[slot] = (tone){darkest, gain};
  WRITE_LEVEL(GREATER(0, LESSER(ROW(frame, row)[column] - darkest, range)) * gain / 256);
}

INLINE uint blurred_along(__global const ushort* first) {
  return first[0] + 3 * (first[1] + first[2]) + first[3];
}

INLINE uint blurred_square(__global const ushort* corner, ulong pitch) {
  const uint middle = blurred_along(corner + pitch) + blurred_along(corner + 2 * pitch);
  const uint outer = blurred_along(corner) + blurred_along(corner + 3 * pitch);
  return (outer + 3 * middle + 32) / 64;
}

// A pixel lies in the middle of 2x2 finer ones, and is their binomial mean with those around.
__kernel void halve(IMAGE(const ushort, finer), int width, int height,
                    OUTPUT_IMAGE(ushort, level)) {
  WRITE_LEVEL(
      blurred_square(ROW(finer, 2 * row + MARGIN - 1) + 2 * column + MARGIN - 1, finer_pitch));
}
)CL"
