R"CL(
// A survey's work on a pair of PIXELs, apart from matching its thumbnails: shrinking, counting the
// matches, and following patches at full size. Sums are integers, and floats are only multiplied
// and compared, so every device gives the same bits.
//
// The images arrive in windows of whole rows; `rows` holds a window's first row and its end.

#define JOINED(a, b) a##b
#define LOAD(T) JOINED(load_, T)

// Means of the unmasked pixels in blocks of `factor` a side, keeping the fractions of 8-bit input.
// An item takes a pixel of the thumbnail's rows from `first_row` on, `size` being theirs.
__kernel void shrink(IMAGE(const PIXEL, pixels), IMAGE(const uchar, mask), int width, int2 rows,
                     int factor, int first_row, int2 size, OUTPUT_IMAGE(ushort, thumbnail),
                     OUTPUT_IMAGE(uchar, thumbnail_mask)) {
  FOR_MY_PIXELS (size.x, size.y) {
    const int top = (first_row + y) * factor, bottom = LESSER(top + factor, rows.y);
    const int left = x * factor, right = LESSER(left + factor, width);
    uint sum = 0, count = 0;
    for (int v = top - rows.x; v < bottom - rows.x; ++v)
      for (int u = left; u < right; ++u)
        if (!mask || ROW(mask, v)[u]) {
          sum += ROW(pixels, v)[u];
          ++count;
        }
    ROW(thumbnail, first_row + y)[x] = sum * (sizeof(PIXEL) == 1 ? 256 : 1) / GREATER(count, 1u);
    ROW(thumbnail_mask, first_row + y)[x] = count > 0;
  }
}

// The counts of a thumbnail's row, which follow the BINS of the histogram.
enum { RELIABLE, SEEN, LEFT_TEXTURED, RIGHT_TEXTURED, ROW_COUNTS };
#define COUNTS_OF_ROW(counts, y) (counts + BINS + (y)*ROW_COUNTS)

#define NOT_SEEN (-1)

// Whether a pixel differs from the one before it, and so can be matched on its own evidence.
INLINE bool has_texture(__global const ushort* row, __global const uchar* mask, int x) {
  return x > 0 && mask[x] && row[x] != row[x - 1];
}

// A pixel is seen if its match is reliable and it has texture. Its bin, which is its disparity in
// sixteenths from the start of the range, goes to `bins` and to the histogram in `counts`. The
// items of a row take its pixels in turn.
__kernel void count_matches(IMAGE(const float, disparity), IMAGE(const uchar, confidence),
                            IMAGE(const ushort, left), IMAGE(const uchar, left_mask),
                            IMAGE(const ushort, right), IMAGE(const uchar, right_mask), int width,
                            OUTPUT_IMAGE(short, bins), __global uint* counts) {
  const int y = get_global_id(1);
  uint own[ROW_COUNTS] = {0};
  for (int x = get_global_id(0); x < width; x += get_global_size(0)) {
    const bool reliable = ROW(confidence, y)[x] >= RELIABLE_CONFIDENCE;
    const bool textured = has_texture(ROW(left, y), ROW(left_mask, y), x);
    int bin = NOT_SEEN;
    if (reliable && textured) {
      bin = (int)(ROW(disparity, y)[x] * SIXTEENTHS) - MIN_DISPARITY * SIXTEENTHS;
      atomic_inc(counts + bin);
    }
    ROW(bins, y)[x] = bin;
    own[RELIABLE] += reliable;
    own[SEEN] += reliable && textured;
    own[LEFT_TEXTURED] += textured;
    own[RIGHT_TEXTURED] += has_texture(ROW(right, y), ROW(right_mask, y), x);
  }
  for (int i = 0; i < ROW_COUNTS; ++i)
    atomic_add(COUNTS_OF_ROW(counts, y) + i, own[i]);
}

// A patch's centre in the left image, and the disparity that the thumbnail gave it.
typedef struct {
  int x, y, disparity;
} patch;

// Takes seen pixels at even steps of their order; a patch that gets none lies at (0, 0), where it
// is cut off. An item takes a patch.
__kernel void choose_patches(IMAGE(const short, bins), int2 size, __global const uint* counts,
                             int factor, __global patch* patches) {
  const int index = get_global_id(0);
  if (index >= PATCHES)
    return;
  uint seen = 0;
  for (int y = 0; y < size.y; ++y)
    seen += COUNTS_OF_ROW(counts, y)[SEEN];
  uint before = index * (seen / PATCHES + 1);
  patch chosen = {0, 0, 0};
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
  }
  patches[index] = chosen;
}

// A SUM for each pixel of a span.
#if SPAN == 1
typedef SUM sums;
#define WIDENED(value) ((sums)(value))
#else
#define VECTOR_OF(T) JOINED(T, 16)
#define CONVERTED_TO(T, value) CONVERTED(T, value)
typedef VECTOR_OF(SUM) sums;
#define WIDENED(value) CONVERTED_TO(VECTOR_OF(SUM), value)
#endif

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
  return x >= RADIUS && x < width - RADIUS && y >= rows.x + RADIUS && y < rows.y - RADIUS;
}

#define FOR_PATCH(dx, dy)                                                                          \
  for (int dy = -RADIUS; dy <= RADIUS; ++dy)                                                       \
    for (int dx = -RADIUS; dx <= RADIUS; ++dx)

// The best of `columns` places round a patch's disparity, in one of the 2 * reach + 1 rows round
// that `rows_down` below its own. Patches that are flat, masked or cut off match nothing. An item
// takes a row of a patch, if the patch lies within `own_rows`.
__kernel void follow_patches(IMAGE(const PIXEL, left), IMAGE(const uchar, left_mask),
                             int2 left_rows, IMAGE(const PIXEL, right),
                             IMAGE(const uchar, right_mask), int2 right_rows, int width,
                             int2 own_rows, __global const patch* patches, int rows_down, int reach,
                             int columns, __global correlation* best_of_rows) {
  const int row = get_global_id(0), index = get_global_id(1);
  const int x = patches[index].x, y = patches[index].y;
  if (row > 2 * reach || y < own_rows.x || y >= own_rows.y)
    return;
  const int v = y + rows_down + row - reach;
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
