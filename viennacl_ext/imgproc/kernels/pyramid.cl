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

// Stretches the values in use to the whole range, but no further than bytes are: what a threshold
// takes for an edge must not depend on the camera's depth or offset.
__kernel void take_words(IMAGE(const ushort, frame), __global const int4* in_use, int width,
                         int height, OUTPUT_IMAGE(ushort, level), __global tone* restrict tones,
                         int slot) {
  const int darkest = (*in_use).x, brightest = (*in_use).y;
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
