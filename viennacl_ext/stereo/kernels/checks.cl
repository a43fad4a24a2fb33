R"CL(
// Decides which matches stand, and writes the result. Conditions are joined with & rather than &&,
// and columns clamped rather than tested, because a CPU cannot predict them. A guide is null if
// nothing in it is masked.

#define OPTIONAL_ROW(name, y) (name ? ROW(name, y) : 0)

INLINE bool unmasked(__global const ushort* guide, int x) {
  return !guide || guide[x] < MASKED;
}

// Whether left column x may match at this disparity.
INLINE bool can_match(int x, int disparity, int width, __global const ushort* right_guide) {
  // Windows are cut off at a border, so a match there is sound only if both are cut off alike.
  const int border = disparity == 0 ? 0 : 2;
  const int column = matched_column(x, disparity, width);
  return (column >= border) & (column < width - border) &
         unmasked(right_guide, clamped_index(column, width));
}

INLINE bool agree(int a, int b, int tolerance) {
  return (uint)(whole_pixels(a) - whole_pixels(b) + tolerance) <= 2 * (uint)tolerance;
}

__kernel void check_matches(IMAGE(const uint, winners), IMAGE(const ushort, left),
                            IMAGE(const ushort, right), IMAGE(const ushort, left_guide),
                            IMAGE(const ushort, right_guide), int width, int height,
                            int min_disparity, int tolerance, IMAGE(ushort, checked)) {
  FOR_MY_PIXELS (width, height) {
    const int found = ROW(left, y)[x];
    const int disparity = min_disparity + whole_pixels(found);
    const int partner = ROW(right, y)[clamped_index(matched_column(x, disparity, width), width)];
    const bool stands = (lead_of(ROW(winners, y)[x]) != 0) &
                        unmasked(OPTIONAL_ROW(left_guide, y), x) &
                        can_match(x, disparity, width, OPTIONAL_ROW(right_guide, y)) &
                        agree(found, partner, tolerance);
    ROW(checked, y)[x] = stands ? found : UNKNOWN;
  }
}

// How many of 3x3 taps, `reach` apart, stand and lie within `tolerance` of `value`.
INLINE span agreeing_taps(IMAGE(const ushort, checked), int x, int y, int width, int height,
                          int reach, span value, int tolerance) {
  span count = (span)0;
#pragma unroll
  for (int i = 0; i < 9; ++i) {
    const span neighbour = load_ushort(CLAMPED_ROW(checked, y + (i / 3 - 1) * reach, height),
                                       x + (i % 3 - 1) * reach, width);
    count += span_distance(neighbour, value) <= (span)tolerance ? (span)1 : (span)0;
  }
  return count;
}

// The confidence adds up the signs of a good match: how many matches near by and farther off agree
// with it, and the winner's lead. Their weights come from a logistic regression, so it is linear in
// the logarithm of the odds of being right. This is the first part. An item takes a span.
__kernel void weigh_support(IMAGE(const ushort, checked), IMAGE(const ushort, values), int width,
                            int height, IMAGE(uchar, support)) {
  FOR_MY_SPAN(width, height);
  const int near_reach = 3, near_weight = 8, far_weight = 6;
  const span value = load_ushort(ROW(values, y), x, width);
  const span near_by = agreeing_taps(PASS_IMAGE(checked), x, y, width, height, near_reach, value,
                                     near_reach * SIXTEENTHS / 2);
  const span far_off = agreeing_taps(PASS_IMAGE(checked), x, y, width, height, FAR_REACH, value,
                                     FAR_REACH * SIXTEENTHS * 3 / 8);
  store_uchar(ROW(support, y), x, width, near_by * (span)near_weight + far_off * (span)far_weight);
}

// Exact, as both the sum and the scaling are.
INLINE float in_pixels(bool known, int sixteenths, int min_disparity) {
  const float pixels = (float)(min_disparity * SIXTEENTHS + sixteenths) * (1.0f / SIXTEENTHS);
  return as_float(known ? as_uint(pixels) : 0x7FC00000u);
}

// `checked` says which of the `values` were matched, and loses those of too little confidence. A
// lead counts `lead_weight` sixteenths.
__kernel void write_left_view(IMAGE(const uint, winners), IMAGE(ushort, checked),
                              IMAGE(const ushort, values), IMAGE(const uchar, support),
                              IMAGE(const ushort, left_guide), IMAGE(const ushort, right_guide),
                              int width, int height, int min_disparity, int fill, int lead_weight,
                              int min_confidence, OUTPUT_IMAGE(float, disparity),
                              OUTPUT_IMAGE(uchar, confidence), OUTPUT_IMAGE(uchar, filled)) {
  FOR_MY_PIXELS (width, height) {
    const int value = ROW(values, y)[x];
    const int for_lead = lead_of(ROW(winners, y)[x]) * lead_weight / SIXTEENTHS;
    const int rating = LESSER(1 + ROW(support, y)[x] + for_lead, 255);
    if (rating < min_confidence)
      ROW(checked, y)[x] = UNKNOWN;
    // A later filter may have moved a match onto a pixel that it must not use.
    const bool matched =
        (ROW(checked, y)[x] != UNKNOWN) &
        can_match(x, min_disparity + whole_pixels(value), width, OPTIONAL_ROW(right_guide, y));
    const bool is_filled = (fill != 0) & !matched & unmasked(OPTIONAL_ROW(left_guide, y), x);
    ROW(disparity, y)[x] = in_pixels(matched | is_filled, value, min_disparity);
    ROW(confidence, y)[x] = matched ? rating : 0;
    ROW(filled, y)[x] = is_filled ? 255 : 0;
  }
}

// A right pixel takes the value, fraction included, of the left pixel that it agrees with. If its
// image `is_shifted`, it was matched in another row.
__kernel void write_right_view(IMAGE(const ushort, checked), IMAGE(const ushort, right),
                               IMAGE(const ushort, right_guide), int width, int height,
                               int min_disparity, int tolerance, int is_shifted, row_shift shift,
                               OUTPUT_IMAGE(float, disparity)) {
  FOR_MY_PIXELS (width, height) {
    const int level = is_shifted ? y - whole_shift_at(shift, x, y) : y;
    // Not clamped_index(): NVIDIA's compiler for sm_90 gets a clamp of this difference wrong.
    const int v = (uint)level < (uint)height ? level : 0;
    const int mirrored_x = width - 1 - x;
    const int found = ROW(right, v)[mirrored_x];
    const int column = x + min_disparity + whole_pixels(found);
    const int partner = ROW(checked, v)[clamped_index(column, width)];
    const bool stands = (v == level) & (found != UNKNOWN) & ((uint)column < (uint)width) &
                        (partner != UNKNOWN) & agree(found, partner, tolerance) &
                        unmasked(OPTIONAL_ROW(right_guide, v), mirrored_x);
    __global float* out = ROW(disparity, y);
    out[x] = in_pixels(stands, agree(found, partner, 1) ? partner : found, min_disparity);
  }
}

__kernel void write_sixteenths(IMAGE(const float, disparity), int width, int height,
                               OUTPUT_IMAGE(short, sixteenths)) {
  FOR_MY_PIXELS (width, height) {
    const float pixels = ROW(disparity, y)[x];
    ROW(sixteenths, y)[x] = pixels == pixels ? (int)(pixels * SIXTEENTHS) : SHRT_MIN;
  }
}
)CL"
