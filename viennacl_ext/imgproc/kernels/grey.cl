R"CL(
// Frames to 8-bit grey. An item takes a pixel of the result.

INLINE int mirrored(int place, int size, int mirror) {
  return mirror ? size - 1 - place : place;
}

// There may be no mask. A pass of its own leaves the loops without one as plain as they can be.
INLINE void clear_masked(IMAGE(const uchar, mask), int2 size, int2 mirror, IMAGE(uchar, grey)) {
  if (mask)
    FOR_MY_PIXELS (size.x, size.y)
      if (!ROW(mask, mirrored(y, size.y, mirror.y))[mirrored(x, size.x, mirror.x)])
        ROW(grey, y)[x] = 0;
}

INLINE void write_lumas(IMAGE(const uchar, frame), int pixel_bytes, int red, int2 size, int2 mirror,
                        OUTPUT_IMAGE(uchar, grey)) {
  FOR_MY_PIXELS (size.x, size.y) {
    __global const uchar* row = ROW(frame, mirrored(y, size.y, mirror.y));
    ROW(grey, y)[x] = luma_of(row + (long)mirrored(x, size.x, mirror.x) * pixel_bytes, red);
  }
}

// With a constant layout, a CPU's compiler vectorises the loop.
#define IF_LAYOUT(its_bytes, its_red)                                                              \
  if (SPAN > 1 && pixel_bytes == its_bytes && red == its_red && !mirror.x)                         \
  write_lumas(PASS_IMAGE(frame), its_bytes, its_red, size, (int2)(0, mirror.y), PASS_IMAGE(grey))

__kernel void grey_of_bytes(IMAGE(const uchar, frame), int pixel_bytes, int red,
                            IMAGE(const uchar, mask), int2 size, int2 mirror,
                            OUTPUT_IMAGE(uchar, grey)) {
  IF_LAYOUT(1, -1);
  else IF_LAYOUT(2, -1);
  else IF_LAYOUT(3, 0);
  else IF_LAYOUT(3, 2);
  else IF_LAYOUT(4, 0);
  else IF_LAYOUT(4, 2);
  else write_lumas(PASS_IMAGE(frame), pixel_bytes, red, size, mirror, PASS_IMAGE(grey));
  clear_masked(PASS_IMAGE(mask), size, mirror, PASS_IMAGE(grey));
}

__kernel void grey_of_words(IMAGE(const ushort, frame), int shift, IMAGE(const uchar, mask),
                            int2 size, int2 mirror, OUTPUT_IMAGE(uchar, grey)) {
  FOR_MY_PIXELS (size.x, size.y) {
    const int value = ROW(frame, mirrored(y, size.y, mirror.y))[mirrored(x, size.x, mirror.x)];
    ROW(grey, y)[x] = LESSER(value >> shift, 255);
  }
  clear_masked(PASS_IMAGE(mask), size, mirror, PASS_IMAGE(grey));
}
)CL"
