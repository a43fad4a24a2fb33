R"CL(
// Probes look for near things that are too thin to show in a thumbnail. Each block of the left
// image has one: a narrow window of full-size pixels on the strongest line or edge of its middle
// row, which is sought at every disparity.

#define PROBE_RADIUS_X 2
#define PROBE_RADIUS_Y 4
#define PROBE_PIXELS ((2 * PROBE_RADIUS_X + 1) * (2 * PROBE_RADIUS_Y + 1))

// A misfit is the variance of the difference of two windows, in 256ths of the probe's own.
#define WORST_MISFIT 0xFFE
#define NO_MISFIT 0xFFF

INLINE int probe_row(int2 block, int row) {
  return row * block.y + block.y / 2;
}

INLINE bool holds_probe(int x, int y, int width, int2 rows) {
  return holds_window(x, y, PROBE_RADIUS_X, PROBE_RADIUS_Y, width, rows);
}

// The column of each probe whose row lies within `own_rows`; 0, where it is cut off, if its block
// is flat or masked. An item takes a probe.
__kernel void choose_probes(IMAGE(const PIXEL, left), IMAGE(const uchar, mask), int2 rows,
                            int width, int2 own_rows, int2 block, int2 probes,
                            OUTPUT_IMAGE(int, columns)) {
  FOR_MY_PIXELS (probes.x, probes.y) {
    const int v = probe_row(block, y);
    if (v < own_rows.x || v >= own_rows.y)
      continue;
    int chosen = 0, strongest = 0;
    for (int u = x * block.x; u < (x + 1) * block.x; ++u) {
      if (!holds_probe(u, v, width, rows))
        continue;
      int bend = 0;
      bool usable = true;
#pragma unroll
      for (int dy = -PROBE_RADIUS_Y; dy <= PROBE_RADIUS_Y; dy += PROBE_RADIUS_Y) {
#pragma unroll
        for (int dx = -PROBE_RADIUS_X; dx <= PROBE_RADIUS_X; dx += PROBE_RADIUS_X) {
          bend += (dx == 0 ? 2 : -1) * ROW(left, v + dy - rows.x)[u + dx];
          usable &= !mask || ROW(mask, v + dy - rows.x)[u + dx];
        }
      }
      if (usable && MAGNITUDE(bend) > strongest) {
        strongest = MAGNITUDE(bend);
        chosen = u;
      }
    }
    ROW(columns, y)[x] = chosen;
  }
}

#define FOR_PROBE(dx, dy)                                                                          \
  for (int dy = -PROBE_RADIUS_Y; dy <= PROBE_RADIUS_Y; ++dy)                                       \
    for (int dx = -PROBE_RADIUS_X; dx <= PROBE_RADIUS_X; ++dx)

// An item takes CHUNK disparities of a probe, and gives the least misfit among them times CHUNK,
// plus its place among them.
__kernel void search_probes(IMAGE(const PIXEL, left), IMAGE(const uchar, left_mask), int2 left_rows,
                            IMAGE(const PIXEL, right), IMAGE(const uchar, right_mask),
                            int2 right_rows, int width, int2 own_rows, int2 block, int2 probes,
                            IMAGE(const int, columns), row_shift shift, int chunks,
                            __global ushort* results) {
  const int chunk = get_global_id(0), index = get_global_id(1);
  const int y = probe_row(block, index / probes.x);
  if (chunk >= chunks || y < own_rows.x || y >= own_rows.y)
    return;
  const int x = ROW(columns, index / probes.x)[index % probes.x];
  const int last = x - chunk * CHUNK, v = y + whole_shift_at(shift, GREATER(last, 0), y);
  bool usable = holds_probe(x, y, width, left_rows) && holds_probe(last, v, width, right_rows);
  long sum_a = 0, sum_aa = 0;
  if (usable)
    FOR_PROBE(dx, dy) {
      const long a = ROW(left, y + dy - left_rows.x)[x + dx];
      sum_a += a;
      sum_aa += a * a;
      usable &= !left_mask || ROW(left_mask, y + dy - left_rows.x)[x + dx];
    }
  const long variance = PROBE_PIXELS * sum_aa - sum_a * sum_a;

  long least = -1;
  int place = 0;
  for (int u = last - CHUNK + 1; usable && u <= last; u += SPAN) {
    sums sum_b = 0, sum_ee = 0;
    span unmasked = 1;
    FOR_PROBE(dx, dy) {
      const sums b = WIDENED(LOAD(PIXEL)(ROW(right, v + dy - right_rows.x), u + dx, width));
      // A negative difference wraps round, and its square is right again.
      const sums e = b - (SUM)ROW(left, y + dy - left_rows.x)[x + dx];
      sum_b += b;
      sum_ee += e * e;
      if (right_mask)
        unmasked =
            span_min(unmasked, load_uchar(ROW(right_mask, v + dy - right_rows.x), u + dx, width));
    }
    const sums is_unmasked = WIDENED(unmasked);
    for (int i = 0; i < SPAN; ++i) {
      const long sum_e = (long)((SUM*)&sum_b)[i] - sum_a;
      const long misfit = PROBE_PIXELS * (long)((SUM*)&sum_ee)[i] - sum_e * sum_e;
      if (((const SUM*)&is_unmasked)[i] && u + i >= PROBE_RADIUS_X &&
          (least < 0 || misfit <= least)) {
        least = misfit;
        place = last - (u + i);
      }
    }
  }
  results[index * chunks + chunk] =
      least < 0 || variance == 0 ? NO_MISFIT * CHUNK
                                 : LESSER(256 * least / variance, WORST_MISFIT) * CHUNK + place;
}
)CL"
