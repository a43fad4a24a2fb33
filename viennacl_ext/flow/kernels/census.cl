R"CL(
// A pixel's code has a bit for each of 32 pixels within 3 of it, set where that one is darker: the
// compass points at radii 1, 2 and 3, then (3, 1), (1, 3) and their mirror images. An item takes a
// span. The images have the same shape, and their outermost 3 pixels get no code.

INLINE span darker(__global const ushort* pixel, int offset, span centre, uint bit) {
  return load_ushort(pixel + offset, 0, SPAN) < centre ? (span)bit : (span)0;
}

// Four bits, for (dx, dy) turned by each right angle.
INLINE span turns(__global const ushort* pixel, int pitch, span centre, int dx, int dy, int shift) {
  return darker(pixel, dy * pitch + dx, centre, 1 << shift) |
         darker(pixel, dx * pitch - dy, centre, 2 << shift) |
         darker(pixel, -dy * pitch - dx, centre, 4 << shift) |
         darker(pixel, -dx * pitch + dy, centre, 8 << shift);
}

// `width` is a multiple of SPAN. Spans at a row's ends look into the rows beside it, which spoils
// only codes that nothing reads.
__kernel void describe_flow(IMAGE(const ushort, pixels), int width, int height,
                            OUTPUT_IMAGE(uint, codes)) {
  FOR_MY_SPAN(width, height);
  if (y < 4 || y >= height - 4)
    return;
  __global const ushort* pixel = ROW(pixels, y) + x;
  const int pitch = pixels_pitch;
  const span centre = load_ushort(pixel, 0, SPAN);
  const span near = turns(pixel, pitch, centre, 1, 0, 0) | turns(pixel, pitch, centre, 1, 1, 4) |
                    turns(pixel, pitch, centre, 2, 0, 8) | turns(pixel, pitch, centre, 2, 2, 12);
  const span far = turns(pixel, pitch, centre, 3, 0, 0) | turns(pixel, pitch, centre, 3, 3, 4) |
                   turns(pixel, pitch, centre, 3, 1, 8) | turns(pixel, pitch, centre, 1, 3, 12);
#if SPAN == 1
  ROW(codes, y)[x] = near | far << 16;
#else
  *(__global uint16*)(ROW(codes, y) + x) = CONVERTED(uint16, near) | CONVERTED(uint16, far) << 16;
#endif
}
)CL"
