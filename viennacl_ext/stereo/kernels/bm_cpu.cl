R"CL(
// Block matching for CPUs. A few long-running items each take a band of rows. An item keeps, for
// every column, the sums of absolute differences down the block's height, moves them down a row at
// a time, and slides the block along them from right to left.

INLINE words differences(__global const uchar* reference, __global const uchar* other, int x,
                         int column, int d) {
  const half_bytes candidates = AT(half_bytes, other + column + d);
  const half_bytes pixel = (half_bytes)reference[x];
  return WIDENED(GREATER(candidates, pixel) - LESSER(candidates, pixel));
}

// Scratch memory: RANGE sums for each of width + 2 * radius columns, then the other view's row.
__kernel GROUP_SIZE(1, 1) void match_blocks(__global const uchar* reference,
                                            __global const uchar* other, int margin, int width,
                                            int height, int band_rows, int min_disparity,
                                            wta_params prm, IMAGE(uint, winners),
                                            IMAGE(uint, other_view), int radius,
                                            __global uchar* scratch, ulong scratch_bytes) {
  const int top = get_global_id(0) * band_rows;
  const int bottom = LESSER(top + band_rows, height);
  const ulong pitch = width + 2 * margin;
  __global ushort* columns =
      (__global ushort*)(scratch + get_global_id(0) * scratch_bytes) + radius * RANGE;
  words padding[SUM_VECTORS];
  mark_padding(padding, prm.disparities);
  batch_of_sums batch;
  open_batch(&batch);
#define ROW_AT(y) (GREATER(0, LESSER(y, height - 1)) * pitch + margin)
#define COLUMN_AT(x) GREATER(-RANGE, LESSER(matched_column(x, min_disparity, width), width))

  for (long x = -radius; x < width + radius; ++x)
    for (int d = 0; d < RANGE; d += WORDS) {
      words sum = (words)0;
      for (int y = top - radius - 1; y < top + radius; ++y)
        sum += differences(reference + ROW_AT(y), other + ROW_AT(y), x, COLUMN_AT(x), d);
      AT(words, columns + x * RANGE + d) = sum;
    }

  for (int y = top; y < bottom; ++y) {
    const ulong entering = ROW_AT(y + radius);
    const ulong leaving = ROW_AT(y - radius - 1);
    const other_row matches = begin_row(columns + (ulong)(width + radius) * RANGE, width);
    words block[SUM_VECTORS];
    FOR_VECTORS (v, SUM_VECTORS)
      block[v] = (words)0;

    for (long x = width + radius - 1; x >= -radius; --x) {
      const int column = COLUMN_AT(x);
      FOR_VECTORS (v, SUM_VECTORS) {
        const int d = v * WORDS;
        const words sum = AT(words, columns + x * RANGE + d) +
                          differences(reference + entering, other + entering, x, column, d) -
                          differences(reference + leaving, other + leaving, x, column, d);
        AT(words, columns + x * RANGE + d) = sum;
        block[v] += sum;
      }
      const long centre = x + radius;
      if (centre >= width)
        continue;
      words* totals = batch.sums[centre % BATCH];
      FOR_VECTORS (v, SUM_VECTORS) {
        totals[v] = block[v] | padding[v];
        block[v] -= AT(words, columns + (centre + radius) * RANGE + v * WORDS);
      }
      if (centre % BATCH != 0)
        continue;
      const int pixels = LESSER(BATCH, width - centre);
      offer_matches(matches, width - centre - pixels, &batch, pixels);
      pick_batch_winners(&batch, pixels, prm, ROW(winners, y) + centre);
    }
    end_row(matches, width, min_disparity, prm.disparities, ROW(other_view, y));
  }
#undef ROW_AT
#undef COLUMN_AT
}
)CL"
