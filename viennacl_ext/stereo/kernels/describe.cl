R"CL(
// Describes pixels for matching. An item takes a span. `rightwards` is 1, or -1 in a mirrored
// plane. The output rows have `margin` pixels on either side, which these kernels leave alone.

#define SOBEL_ZERO 1024

// The horizontal Sobel response of the guide, plus SOBEL_ZERO.
INLINE span sobel(IMAGE(const ushort, guide), int x, int y, int width, int height, int rightwards,
                  bool inner) {
  span response = (span)SOBEL_ZERO;
#pragma unroll
  for (int dy = -1; dy <= 1; ++dy) {
    __global const ushort* row = CLAMPED_ROW(guide, y + dy, height);
    const span weight = (span)(dy == 0 ? 2 : 1);
    response += weight * (TAP(ushort, row, x, rightwards, width, inner) & (span)255);
    response -= weight * (TAP(ushort, row, x, -rightwards, width, inner) & (span)255);
  }
  return response;
}

// `value` clamped to within `limit` of `zero`, which becomes 128.
INLINE span as_signed_byte(span value, int zero, int limit) {
  return span_min(span_max(value, (span)(zero - limit)), (span)(zero + limit)) - (span)(zero - 128);
}

// A feature is four bytes: 24 bits of census, then half the Sobel response, or 0 for no pixel.
INLINE void find_features(IMAGE(const ushort, blurred), IMAGE(const ushort, guide), int x, int y,
                          int width, int height, int rightwards, bool inner, span* parts) {
#define BLURRED(dx, dy) TAP(ushort, CLAMPED_ROW(blurred, y + (dy), height), x, dx, width, inner)
  // Half of the bits compare opposite pixels of a 5x5 window, which noise in the centre cannot
  // upset; the others compare the centre with a 7x3 window, and keep edges sharp.
  parts[0] = parts[1] = parts[2] = (span)0;
#pragma unroll
  for (int bit = 0; bit < 12; ++bit) {
    const int dx = (bit % 5 - 2) * rightwards, dy = bit / 5 - 2;
    parts[bit / 8] |= BLURRED(dx, dy) > BLURRED(-dx, -dy) ? (span)(1 << bit % 8) : (span)0;
  }
  const span centre = BLURRED(0, 0);
#pragma unroll
  for (int bit = 12; bit < 24; ++bit) {
    const int column = bit % 4, dx = (2 * column - 3) * rightwards;
    parts[bit / 8] |= BLURRED(dx, bit / 4 - 4) > centre ? (span)(1 << bit % 8) : (span)0;
  }
#undef BLURRED

  const span response = sobel(PASS_IMAGE(guide), x, y, width, height, rightwards, inner);
  parts[3] = load_ushort(ROW(guide, y), x, width) < (span)MASKED
                 ? as_signed_byte(response >> 1, SOBEL_ZERO / 2, 127)
                 : (span)0;
}

// A GPU keeps a feature's bytes together in a uint; a CPU keeps four byte rows for each image row.
__kernel void describe_census(BOTH_IMAGES(const ushort, blurred), BOTH_IMAGES(const ushort, guide),
                              int width, int height, int margin, __global uchar* left_features,
                              __global uchar* right_features) {
  FOR_MY_SPAN(width, height);
  MY_IMAGE(const ushort, blurred);
  MY_IMAGE(const ushort, guide);
  __global uchar* features = ON_RIGHT ? right_features : left_features;
  const int rightwards = ON_RIGHT ? -1 : 1;
  span parts[4];
  if (!FAR_FROM_ENDS(x, 3, width))
    find_features(PASS_IMAGE(blurred), PASS_IMAGE(guide), x, y, width, height, rightwards, false,
                  parts);
  else if (rightwards > 0)
    find_features(PASS_IMAGE(blurred), PASS_IMAGE(guide), x, y, width, height, 1, true, parts);
  else
    find_features(PASS_IMAGE(blurred), PASS_IMAGE(guide), x, y, width, height, -1, true, parts);

  const ulong pitch = width + 2 * margin;
#if SPAN == 1
  ((__global uint*)features)[y * pitch + margin + x] =
      parts[0] | parts[1] << 8 | parts[2] << 16 | parts[3] << 24;
#else
#pragma unroll
  for (int part = 0; part < 4; ++part)
    store_uchar(features + (4 * y + part) * pitch + margin, x, width, parts[part]);
#endif
}

// For block matching: the Sobel response within ±cap, in a byte whose zero is 128.
__kernel void describe_gradient(BOTH_IMAGES(const ushort, guide), int width, int height, int cap,
                                int margin, __global uchar* left_gradients,
                                __global uchar* right_gradients) {
  FOR_MY_SPAN(width, height);
  MY_IMAGE(const ushort, guide);
  __global uchar* gradients = ON_RIGHT ? right_gradients : left_gradients;
  const span response = sobel(PASS_IMAGE(guide), x, y, width, height, ON_RIGHT ? -1 : 1, false);
  const span gradient = load_ushort(ROW(guide, y), x, width) < (span)MASKED
                            ? as_signed_byte(response, SOBEL_ZERO, cap)
                            : (span)128;
  store_uchar(gradients + y * (ulong)(width + 2 * margin) + margin, x, width, gradient);
}

// The texture check: rejects winners whose block holds less gradient than `threshold`.
__kernel void reject_flat(__global const uchar* gradients, int width, int height, int margin,
                          int radius, int threshold, IMAGE(uint, winners)) {
  FOR_MY_SPAN(width, height);
  const int pitch = width + 2 * margin;
  span texture = (span)0;
  // The first row or two usually settle it.
  for (int v = y - radius; v <= y + radius && ANY(texture < (span)threshold); ++v) {
    __global const uchar* row = gradients + GREATER(0, LESSER(v, height - 1)) * (ulong)pitch;
    for (int dx = -radius; dx <= radius; ++dx)
      texture += span_distance(TAP(uchar, row, margin + x, dx, pitch, true), (span)128);
  }
  if (!ANY(texture < (span)threshold))
    return;
  ushort textures[SPAN];
#if SPAN == 1
  textures[0] = texture;
#else
  vstore16(texture, 0, textures);
#endif
  for (int i = 0; i < SPAN && x + i < width; ++i)
    if (textures[i] < threshold)
      ROW(winners, y)[x + i] &= 0xFFFF;
}
)CL"
