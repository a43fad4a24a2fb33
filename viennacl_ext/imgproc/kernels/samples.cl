R"CL(
// Conversions of frames whose pixels are `step` SAMPLEs each. `red` is the sample of a pixel that
// holds it, or -1 if the first sample is luma.

// Rec. 601 luma at the frame's own depth. An item takes a pixel.
__kernel void to_luma(IMAGE(const SAMPLE, frame), int step, int red, int2 size,
                      OUTPUT_IMAGE(SAMPLE, grey)) {
  FOR_MY_PIXELS (size.x, size.y)
    ROW(grey, y)[x] = luma_of(ROW(frame, y) + x * step, red);
}

// Gathers the bits that any sample has set, but for those under the mask, if there is one. The
// items of a row take its samples in turn.
__kernel void gather_bits(IMAGE(const SAMPLE, frame), IMAGE(const uchar, mask), int step,
                          int row_samples, __global uint* used_bits) {
  const int y = get_global_id(1);
  uint bits = 0;
  for (int i = get_global_id(0); i < row_samples; i += get_global_size(0))
    bits |= !mask || ROW(mask, y)[i / step] ? ROW(frame, y)[i] : 0;
  atomic_or(used_bits, bits);
}

// The top 8 of the bits in use, as `channels` bytes a pixel: 1 of a grey frame, or red, green and
// blue. Masked pixels may have more bits, and become white. An item takes a pixel.
__kernel void to_bytes(IMAGE(const SAMPLE, frame), int step, int red, int2 size,
                       __global const uint* used_bits, int channels, __global uchar* bytes) {
  const int shift = 24 - clz(*used_bits | 255);
  FOR_MY_PIXELS (size.x, size.y)
    for (int c = 0; c < channels; ++c)
      bytes[((ulong)y * size.x + x) * channels + c] =
          min(ROW(frame, y)[x * step + (red < 0 ? 0 : abs(red - c))] >> shift, 255);
}
)CL"
