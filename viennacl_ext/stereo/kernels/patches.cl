R"CL(
// Follows patches of full-size pixels from where the thumbnails matched, up and down too.

// A patch's centre in the left image, and where the thumbnail's match puts it in the right one.
typedef struct {
  int x, y, disparity, rows_down;
} patch;

// Takes a seen pixel from each of PATCHES even parts of their order, at a scrambled place so that
// they do not line up. A patch that gets none lies at (0, 0), where it is cut off. An item takes a
// patch.
__kernel void choose_patches(IMAGE(const short, bins), int2 size, __global const uint* counts,
                             int factor, row_shift shift, __global patch* patches) {
  const int index = get_global_id(0);
  if (index >= PATCHES)
    return;
  uint seen = 0;
  for (int y = 0; y < size.y; ++y)
    seen += COUNTS_OF_ROW(counts, y)[SEEN];
  const uint part = seen / PATCHES + 1, golden_ratio = 40503; // of 65536
  uint before = index * part + (index * golden_ratio & 0xFFFF) * part / 0x10000;
  patch chosen = {0, 0, 0, 0};
  if (before < seen) {
    int x = 0, y = 0;
    while (before >= COUNTS_OF_ROW(counts, y)[SEEN])
      before -= COUNTS_OF_ROW(counts, y++)[SEEN];
    while (ROW(bins, y)[x] == NOT_SEEN || before-- > 0)
      ++x;
    chosen.x = x * factor + factor / 2;
    chosen.y = y * factor + factor / 2;
    chosen.disparity =
        (ROW(bins, y)[x] * factor + SIXTEENTHS / 2) / SIXTEENTHS + MIN_DISPARITY * factor;
    chosen.rows_down = whole_shift_at(shift, chosen.x - chosen.disparity, chosen.y);
  }
  patches[index] = chosen;
}

#define PATCH_PIXELS ((2 * RADIUS + 1) * (2 * RADIUS + 1))

// The normalised cross-correlation of two patches is the first over the root of the next two's
// product. A covariance of 0 stands for no match.
typedef struct {
  float covariance, left_variance, right_variance;
  int disparity;
} correlation;

// Scaled so that a product of three stays within the range of floats.
INLINE float central_moment(long sum_of_products, long sum_a, long sum_b) {
  return convert_float_rte(PATCH_PIXELS * sum_of_products - sum_a * sum_b) * 0x1p-22f;
}

INLINE bool is_inside(int x, int y, int width, int2 rows) {
  return holds_window(x, y, RADIUS, RADIUS, width, rows);
}

#define FOR_PATCH(dx, dy)                                                                          \
  for (int dy = -RADIUS; dy <= RADIUS; ++dy)                                                       \
    for (int dx = -RADIUS; dx <= RADIUS; ++dx)

// The best of `columns` places round a patch's disparity, in one of the 2 * reach + 1 rows round
// that where it is expected. Patches that are flat, masked or cut off match nothing. An item
// takes a row of a patch, if the patch lies within `own_rows`.
__kernel void follow_patches(IMAGE(const PIXEL, left), IMAGE(const uchar, left_mask),
                             int2 left_rows, IMAGE(const PIXEL, right),
                             IMAGE(const uchar, right_mask), int2 right_rows, int width,
                             int2 own_rows, __global const patch* patches, int reach, int columns,
                             __global correlation* best_of_rows) {
  const int row = get_global_id(0), index = get_global_id(1);
  const int x = patches[index].x, y = patches[index].y;
  if (row > 2 * reach || y < own_rows.x || y >= own_rows.y)
    return;
  const int v = y + patches[index].rows_down + row - reach;
  correlation best = {0, 0, 1, 0};
  bool usable = is_inside(x, y, width, left_rows) && is_inside(x, v, width, right_rows);
  SUM sum_a = 0, sum_aa = 0;
  if (usable)
    FOR_PATCH(dx, dy) {
      const SUM a = ROW(left, y + dy - left_rows.x)[x + dx];
      sum_a += a;
      sum_aa += a * a;
      usable &= !left_mask || ROW(left_mask, y + dy - left_rows.x)[x + dx];
    }
  best.left_variance = central_moment(sum_aa, sum_a, sum_a);

  const int first = x - patches[index].disparity - columns / 2;
  for (int u = first; usable && u < first + columns; u += SPAN) {
    sums sum_b = 0, sum_bb = 0, sum_ab = 0;
    span unmasked = 1;
    FOR_PATCH(dx, dy) {
      const sums b = WIDENED(LOAD(PIXEL)(ROW(right, v + dy - right_rows.x), u + dx, width));
      sum_b += b;
      sum_bb += b * b;
      sum_ab += b * (SUM)ROW(left, y + dy - left_rows.x)[x + dx];
      if (right_mask)
        unmasked =
            span_min(unmasked, load_uchar(ROW(right_mask, v + dy - right_rows.x), u + dx, width));
    }
    const sums is_unmasked = WIDENED(unmasked);
    for (int i = 0; i < SPAN; ++i) {
      const long b = ((SUM*)&sum_b)[i];
      const float covariance = central_moment(((SUM*)&sum_ab)[i], sum_a, b);
      const float variance = central_moment(((SUM*)&sum_bb)[i], b, b);
      if (((const SUM*)&is_unmasked)[i] && is_inside(u + i, v, width, right_rows) &&
          covariance > 0 &&
          covariance * covariance * best.right_variance >
              best.covariance * best.covariance * variance) {
        best.covariance = covariance;
        best.right_variance = variance;
        best.disparity = x - (u + i);
      }
    }
  }
  best_of_rows[index * (2 * reach + 1) + row] = best;
}
)CL"
