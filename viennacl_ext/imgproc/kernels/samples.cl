R"CL(
// Conversions of frames whose pixels are `step` SAMPLEs each. `red` is the sample of a pixel that
// holds it, or -1 if the first sample is luma.

// Rec. 601 luma at the frame's own depth. An item takes a pixel.
__kernel void to_luma(IMAGE(const SAMPLE, frame), int step, int red, int2 size,
                      OUTPUT_IMAGE(SAMPLE, grey)) {
  FOR_MY_PIXELS (size.x, size.y)
    ROW(grey, y)[x] = luma_of(ROW(frame, y) + x * step, red);
}

// The top 8 bits of a window of values, as `channels` bytes a pixel: 1 of a grey frame, or red,
// green and blue. A `range` that was found replaces the window. An item takes a pixel.
__kernel void to_bytes(IMAGE(const SAMPLE, frame), int step, int red, int2 size, int2 stated,
                       __global const int4* range, int channels, __global uchar* bytes) {
  const int2 window = range ? (*range).zw : stated;
  FOR_MY_PIXELS (size.x, size.y)
    for (int c = 0; c < channels; ++c) {
      const int value = ROW(frame, y)[x * step + (red < 0 ? 0 : abs(red - c))] - window.x;
      bytes[((ulong)y * size.x + x) * channels + c] =
          LESSER(GREATER(value, 0) >> (window.y - 8), 255);
    }
}
)CL"
