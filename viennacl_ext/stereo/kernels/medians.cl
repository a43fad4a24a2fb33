R"CL(
// Medians of disparities. An item takes a span.

INLINE span median_of_three(span a, span b, span c) {
  return span_max(span_min(a, b), span_min(span_max(a, b), c));
}

// With each row of the window sorted, the median lies on the window's anti-diagonal.
INLINE span median_of_nine(const span* window) {
  span highest_low = (span)0, lowest_high = (span)0xFFFF, middles[3];
#pragma unroll
  for (int row = 0; row < 3; ++row) {
    const span a = window[3 * row], b = window[3 * row + 1], c = window[3 * row + 2];
    highest_low = span_max(highest_low, span_min(span_min(a, b), c));
    lowest_high = span_min(lowest_high, span_max(span_max(a, b), c));
    middles[row] = median_of_three(a, b, c);
  }
  return median_of_three(highest_low, median_of_three(middles[0], middles[1], middles[2]),
                         lowest_high);
}

// The 3x3 median, or with a reach of 0 the pixel itself.
#define DEFINE_MEDIAN(T)                                                                           \
  INLINE span median_##T(IMAGE(const T, values), int x, int y, int width, int height, int reach) { \
    span window[9];                                                                                \
    FOR_UP_TO (i, 9)                                                                               \
      window[i] = load_##T(CLAMPED_ROW(values, y + (i / 3 - 1) * reach, height),                   \
                           x + (i % 3 - 1) * reach, width);                                        \
    return median_of_nine(window);                                                                 \
  }
DEFINE_MEDIAN(uint)
DEFINE_MEDIAN(ushort)

__kernel void median_of_views(IMAGE(const uint, left_winners), IMAGE(const uint, right_winners),
                              int width, int height, int reach, IMAGE(ushort, left),
                              IMAGE(ushort, right)) {
  FOR_MY_SPAN(width, height);
  store_ushort(ROW(left, y), x, width,
               median_uint(PASS_IMAGE(left_winners), x, y, width, height, reach));
  store_ushort(ROW(right, y), x, width,
               median_uint(PASS_IMAGE(right_winners), x, y, width, height, reach));
}

__kernel void median_of_dense(IMAGE(const ushort, dense), int width, int height,
                              IMAGE(ushort, filtered)) {
  FOR_MY_SPAN(width, height);
  store_ushort(ROW(filtered, y), x, width,
               median_ushort(PASS_IMAGE(dense), x, y, width, height, 1));
}

// The median of 5x5 taps, `stride` apart, each weighted by how like the centre it looks. It moves
// depth edges onto the image's edges.
INLINE span guided_median(IMAGE(const ushort, dense), IMAGE(const ushort, guide), int x, int y,
                          int width, int height, int stride, bool inner) {
  const span heaviest = (span)24;
  const span centre = load_ushort(ROW(guide, y), x, width);
  span values[25], weights[25];
  span total = (span)0, low = (span)0xFFFF, high = (span)0;
#pragma unroll
  for (int i = 0; i < 25; ++i) {
    const int dx = (i % 5 - 2) * stride;
    const int v = y + (i / 5 - 2) * stride;
    const span contrast =
        span_distance(TAP(ushort, CLAMPED_ROW(guide, v, height), x, dx, width, inner), centre);
    values[i] = TAP(ushort, CLAMPED_ROW(dense, v, height), x, dx, width, inner);
    weights[i] = heaviest - span_min(contrast, heaviest - (span)1);
    total += weights[i];
    low = span_min(low, values[i]);
    high = span_max(high, values[i]);
  }

  // Bisection for the lowest value with half the weight at or below it: on a smooth surface the
  // taps lie close together and it ends in a few rounds.
  while (ANY(low < high)) {
    const span middle = (low + high) >> 1;
    span weight = (span)0;
#pragma unroll
    for (int i = 0; i < 25; ++i)
      weight += values[i] <= middle ? weights[i] : (span)0;
    high = weight + weight < total ? high : middle;
    low = weight + weight < total ? middle + (span)1 : low;
  }
  return low;
}

__kernel void weighted_median(IMAGE(const ushort, dense), IMAGE(const ushort, guide), int width,
                              int height, int stride, IMAGE(ushort, filtered)) {
  FOR_MY_SPAN(width, height);
  store_ushort(
      ROW(filtered, y), x, width,
      FAR_FROM_ENDS(x, 2 * stride, width)
          ? guided_median(PASS_IMAGE(dense), PASS_IMAGE(guide), x, y, width, height, stride, true)
          : guided_median(PASS_IMAGE(dense), PASS_IMAGE(guide), x, y, width, height, stride,
                          false));
}
)CL"
