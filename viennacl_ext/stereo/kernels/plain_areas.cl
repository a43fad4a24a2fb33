R"CL(
// Finds plain areas. Paths carry the disparity of the nearest edge across them, though that edge
// may be a post before the sky. Faint texture differs from noise in that the two images share it,
// so an area is plain if its cells correlate no better than matching makes noise do. Cells with
// edges have no say, as an edge may belong to either side.

// A cell's evidence is 0 unless it is smooth. Then it holds its mean intensity, and below that its
// correlation, from -FULL_CORRELATION to FULL_CORRELATION, plus NO_CORRELATION.
#define FULL_CORRELATION 64
#define NO_CORRELATION 128

INLINE int intensity_of(uint evidence) {
  return evidence >> 8 & 255;
}

// `intensities` is the sum of the cell's pixels in the guide. A match that failed its checks counts
// a quarter: among all disparities, noise finds one that fits fairly well.
INLINE ushort evidence_of(const cell_levels* left, const cell_levels* right, int intensities,
                          bool is_checked) {
  const int roughest = 15 * GRADIENT_ONE / 4; // root mean square
  const int least_variance = 8 * CELL_PIXELS * CELL_PIXELS;
  int sum_a = 0, sum_b = 0, sum_aa = 0, sum_bb = 0, sum_ab = 0;
#pragma unroll
  for (int i = 0; i < CELL_PIXELS; ++i) {
    const int a = gradient_of(left, i), b = gradient_of(right, i);
    sum_a += a;
    sum_b += b;
    sum_aa += a * a;
    sum_bb += b * b;
    sum_ab += a * b;
  }
  if (intensities >= MASKED || sum_aa >= CELL_PIXELS * roughest * roughest)
    return 0;
  const int covariance = CELL_PIXELS * sum_ab - sum_a * sum_b;
  const int variances = CELL_PIXELS * (sum_aa + sum_bb) - sum_a * sum_a - sum_b * sum_b;
  const int correlation = (is_checked ? 4 : 1) * covariance /
                          ((variances + 2 * least_variance) / (FULL_CORRELATION / 2));
  return intensities / CELL_PIXELS << 8 | (correlation + NO_CORRELATION);
}

// Looks at every other cell within PLAIN_REACH that is smooth and about as bright.
// `noise_correlation` is in thousandths.
INLINE bool is_plain(IMAGE(const ushort, evidence), cell_grid grid, int x, int y,
                     int noise_correlation) {
  const int widest_contrast = 20, fewest_cells = 16;
  const int own = ROW(evidence, y)[x];
  if (own == 0)
    return false;
  const int darkest = intensity_of(own) - widest_contrast;
  int cells = 0, sum = 0;
#pragma unroll
  for (int dy = -PLAIN_REACH; dy <= PLAIN_REACH; dy += 2) {
    __global const ushort* row = CLAMPED_ROW(evidence, y + dy, grid.rows);
#pragma unroll
    for (int dx = -PLAIN_REACH; dx <= PLAIN_REACH; dx += 2) {
      const int other = row[clamped_index(x + dx, grid.columns)];
      const int counts = ((uint)(x + dx) < (uint)grid.columns) &
                         ((uint)(y + dy) < (uint)grid.rows) & (other != 0) &
                         ((uint)(intensity_of(other) - darkest) <= 2 * widest_contrast);
      cells += counts;
      sum += counts * (other & 255);
    }
  }
  return cells >= fewest_cells &&
         1000 * (sum - cells * NO_CORRELATION) < noise_correlation * FULL_CORRELATION * cells;
}

// Whether a pixel of a cell next to a plain one belongs to the same area.
INLINE bool continues_plain(int intensity, uint evidence) {
  const int widest_contrast = 4;
  return (uint)(intensity - intensity_of(evidence) + widest_contrast) <= 2 * widest_contrast;
}
)CL"
