R"CL(
// Corrects the fractions of disparities by least squares on the images.
//
// Over a 5x5 window, left = near + t * (far - near) + offset, where near and far are the right
// image at the whole disparities on either side. The step from the t at hand is damped by that t's
// residual, so a window that fits badly changes little, and none moves by more than half a pixel.

#define REFINE_RADIUS 2
#define REFINE_TAPS 25

// `column` is the near one; t and the result are sixteenths.
INLINE int correction(IMAGE(const ushort, left), IMAGE(const ushort, right), int x, int column,
                      int y, int height, int t) {
  // e = left - near and g = far - near, in 12 bits so that the sums of products fit.
  int sum_e = 0, sum_g = 0, sum_ee = 0, sum_eg = 0, sum_gg = 0;
#pragma unroll
  for (int dy = -REFINE_RADIUS; dy <= REFINE_RADIUS; ++dy) {
    __global const ushort* own = CLAMPED_ROW(left, y + dy, height) + x;
    __global const ushort* other = CLAMPED_ROW(right, y + dy, height) + column;
#pragma unroll
    for (int dx = -REFINE_RADIUS; dx <= REFINE_RADIUS; ++dx) {
      const int e = (own[dx] >> 4) - (other[-dx] >> 4);
      const int g = (other[1 - dx] >> 4) - (other[-dx] >> 4);
      sum_e += e;
      sum_g += g;
      sum_ee += e * e;
      sum_eg += e * g;
      sum_gg += g * g;
    }
  }
  const long ee = (long)REFINE_TAPS * sum_ee - (long)sum_e * sum_e;
  const long eg = (long)REFINE_TAPS * sum_eg - (long)sum_e * sum_g;
  const long gg = (long)REFINE_TAPS * sum_gg - (long)sum_g * sum_g;

  const long pull = SIXTEENTHS * SIXTEENTHS * (SIXTEENTHS * eg - t * gg);
  const long stiffness = SIXTEENTHS * SIXTEENTHS * (gg + ee) - 2 * SIXTEENTHS * t * eg + t * t * gg;
  // Rounds pull / stiffness, which lies within ±8, without a slow 64-bit division.
  int step = -SIXTEENTHS / 2;
#pragma unroll
  for (int bit = SIXTEENTHS; bit > 0; bit /= 2)
    step += 2 * pull >= (2 * (step + bit) - 1) * stiffness ? bit : 0;
  return stiffness > 0 ? step : 0;
}

__kernel void refine_fractions(IMAGE(const ushort, left), IMAGE(const ushort, right), int width,
                               int height, int min_disparity, int highest, IMAGE(ushort, checked)) {
  FOR_MY_PIXELS (width, height) {
    const int found = ROW(checked, y)[x];
    const int column = matched_column(x, min_disparity + found / SIXTEENTHS, width);
    if (found == UNKNOWN || LESSER(x, column) < REFINE_RADIUS ||
        GREATER(x, column + 1) >= width - REFINE_RADIUS)
      continue;
    const int refined = found + correction(PASS_IMAGE(left), PASS_IMAGE(right), x, column, y,
                                           height, found % SIXTEENTHS);
    ROW(checked, y)[x] = GREATER(0, LESSER(refined, highest));
  }
}
)CL"
