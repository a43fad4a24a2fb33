R"CL(
// Frames to 8-bit grey. An item takes a pixel of the result.

INLINE int mirrored(int place, int size, int mirror) {
  return mirror ? size - 1 - place : place;
}

__kernel void grey_of_bytes(IMAGE(const uchar, frame), int pixel_bytes, int red, int2 size,
                            int2 mirror, OUTPUT_IMAGE(uchar, grey)) {
  FOR_MY_PIXELS (size.x, size.y) {
    __global const uchar* row = ROW(frame, mirrored(y, size.y, mirror.y));
    ROW(grey, y)[x] = luma_of(row + mirrored(x, size.x, mirror.x) * pixel_bytes, red);
  }
}

__kernel void grey_of_words(IMAGE(const ushort, frame), int shift, int2 size, int2 mirror,
                            OUTPUT_IMAGE(uchar, grey)) {
  FOR_MY_PIXELS (size.x, size.y) {
    const int value = ROW(frame, mirrored(y, size.y, mirror.y))[mirrored(x, size.x, mirror.x)];
    ROW(grey, y)[x] = LESSER(value >> shift, 255);
  }
}
)CL"
