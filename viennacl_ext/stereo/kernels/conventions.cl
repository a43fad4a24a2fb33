R"CL(
// What all stereo kernels agree on.
//
// Everything derived from the right image is stored mirrored. The matches of a pixel then lie at
// rising addresses, and swapping the two images' planes matches the right view.
//
// Between stages a disparity is counted from the start of the range, in sixteenths of a pixel.

#define SIXTEENTHS 16
#define UNKNOWN 0xFFFF

// A guide holds a pixel's 8-bit intensity, plus this flag where the pixel is masked.
#define MASKED 0x4000

INLINE int whole_pixels(uint sixteenths) {
  return (sixteenths + SIXTEENTHS / 2) / SIXTEENTHS;
}

// 0, -1, 1, -2, 2, …
INLINE int outwards(int step) {
  return step % 2 ? -(step + 1) / 2 : step / 2;
}

// Winner-takes-all packs a pixel's winner in a uint: the disparity in the low half, and above it
// the lead over the runner-up, from 1 to 255, or 0 if it fails the uniqueness or texture check.
INLINE uint lead_of(uint winner) {
  return winner >> 16;
}

// The column of the mirrored right image that left column x matches; likewise from right to left.
INLINE int matched_column(int x, int disparity, int width) {
  return width - 1 - x + disparity;
}

// The load_ function of span.cl for a type that is itself a macro.
#define JOINED(a, b) a##b
#define LOAD(T) JOINED(load_, T)

// A launch over both images of a pair has a layer for each. The right one's planes are mirrored.
#define ON_RIGHT (get_global_id(2) != 0)
#define BOTH_IMAGES(T, name) IMAGE(T, left_##name), IMAGE(T, right_##name)
#define MY_IMAGE(T, name)                                                                          \
  __global T* const name = ON_RIGHT ? right_##name : left_##name;                                  \
  const ulong name##_offset = ON_RIGHT ? right_##name##_offset : left_##name##_offset;             \
  const uint name##_pitch = ON_RIGHT ? right_##name##_pitch : left_##name##_pitch
)CL"
