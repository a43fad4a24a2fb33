R"CL(
// Finds the values that 16-bit frames use, from a histogram of BINS bins. All of it is integer
// arithmetic on counts, so it does not matter how the rows are shared out.

#define BIN_WIDTH (65536 / BINS)
#define LEAST_BINS (256 / BIN_WIDTH) // a range is never stretched further than bytes are
#define TAIL_SHARE 400               // one sample in so many, at either end, may be a stray
#define RAIL_GAP 4 // times the way from the median, that sets stuck or saturated samples apart

// Adds the samples of every `stride`th pixel that is not masked; there may be no mask. A pixel has
// `step` samples. The groups take the rows in turn.
__kernel GROUP_SIZE(ITEMS, 1) void count_samples(IMAGE(const ushort, frame),
                                                 IMAGE(const uchar, mask), int step, int2 size,
                                                 int stride, __global uint* histogram) {
  __local uint counts[BINS];
  FOR_MY_SHARE (bin, BINS)
    counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int y = get_group_id(0); y < size.y; y += get_num_groups(0))
    for (int x = get_local_id(0) * stride; x < size.x; x += ITEMS * stride)
      for (int i = 0; i < step && (!mask || ROW(mask, y)[x]); ++i) {
        __local uint* count = counts + ROW(frame, y)[x * step + i] / BIN_WIDTH;
#if ITEMS == 1
        ++*count;
#else
        atomic_inc(count);
#endif
      }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_MY_SHARE (bin, BINS)
    if (counts[bin] != 0)
      atomic_add(histogram + bin, counts[bin]);
}

// The samples below a bin, from the running totals of the bins.
INLINE uint below(__local const uint* totals, int bin) {
  return bin > 0 ? totals[bin - 1] : 0;
}

// Of the sample that has `rank` darker ones.
INLINE int bin_of(__local const uint* totals, uint rank) {
  int bin = 0;
  for (int step = BINS / 2; step > 0; step /= 2)
    bin += below(totals, bin + step) <= rank ? step : 0;
  return bin;
}

// The first and the last bin in use.
INLINE int2 bins_in_use(__local const uint* totals) {
  uint first = 0, end = below(totals, BINS); // the ranks that count
  if (end == 0)
    return 0;
  // However many pixels are stuck or saturated, they share one value, far from all others.
  const int median = bin_of(totals, end / 2), top = bin_of(totals, end - 1),
            bottom = bin_of(totals, 0);
  if (top > median) {
    const int next = bin_of(totals, below(totals, top) - 1);
    end = top - next > RAIL_GAP * (next - median) + LEAST_BINS ? below(totals, top) : end;
  }
  if (bottom < median) {
    const int next = bin_of(totals, below(totals, bottom + 1));
    first = next - bottom > RAIL_GAP * (median - next) + LEAST_BINS ? below(totals, bottom + 1) : 0;
  }
  // The tails count as far as the bulk is wide.
  const uint tail = (end - first) / TAIL_SHARE;
  const int low = bin_of(totals, first + tail), high = bin_of(totals, end - 1 - tail);
  const int leeway = GREATER(high - low, LEAST_BINS);
  return (int2)(bin_of(totals, GREATER(first, below(totals, GREATER(low - leeway, 0)))),
                bin_of(totals, LESSER(end, below(totals, LESSER(high + leeway + 1, BINS))) - 1));
}

INLINE int depth_of(int brightest) {
  return 32 - clz(brightest | 255);
}

// Writes a grey_range of detail/range_finder.hpp. One group does it.
__kernel GROUP_SIZE(ITEMS, 1) void choose_range(__global const uint* histogram,
                                                __global int4* range) {
  __local uint totals[BINS]; // all that some devices have
  const int item = get_local_id(0), stretch = BINS / ITEMS, first = item * stretch;
  uint sum = 0;
  for (int bin = first; bin < first + stretch; ++bin)
    totals[bin] = sum += histogram[bin];
  barrier(CLK_LOCAL_MEM_FENCE);
  uint before = 0;
  for (int other = 1; other <= item; ++other)
    before += totals[other * stretch - 1];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int bin = first; bin < first + stretch; ++bin)
    totals[bin] += before;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item != 0)
    return;

  const int2 values = bins_in_use(totals) * BIN_WIDTH + (int2)(0, BIN_WIDTH - 1);
  // An offset is taken off only where that gains two bits, so an ordinary picture keeps its black.
  const int depth = depth_of(values.y), narrow = depth_of(values.y - values.x);
  *range = (int4)(values, narrow + 2 <= depth ? (int2)(values.x, narrow) : (int2)(0, depth));
}
)CL"
