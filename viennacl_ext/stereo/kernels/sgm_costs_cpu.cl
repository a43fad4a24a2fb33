R"CL(
// Matching costs for CPUs. A cell is a pixel's RANGE bytes, handled as whole vectors. Costs are
// worked out afresh for each family of paths, which is faster than reading them from memory, unless
// a first pass has stored its feedback in them.

#define CELL_VECTORS (RANGE / WIDE)

typedef struct {
  __global const uchar* reference;
  __global const uchar* other;
  __global const uchar* stored; // a volume to read instead, or null
  int margin;
  int width;
  strip part;
  cost_params prm;
  bytes padding[CELL_VECTORS]; // MAX_COST beyond the range, else 0
} cost_source;

INLINE void open_costs(cost_source* source, __global const uchar* reference,
                       __global const uchar* other, __global const uchar* stored, int margin,
                       int width, strip part, cost_params prm) {
  source->reference = reference;
  source->other = other;
  source->stored = stored;
  source->margin = margin;
  source->width = width;
  source->part = part;
  source->prm = prm;
  for (int d = 0; d < RANGE; ++d)
    ((uchar*)source->padding)[d] = d < prm.disparities ? 0 : MAX_COST;
}

INLINE ulong cell_offset(int x, int y, int width) {
  return ((ulong)y * width + x) * RANGE;
}

// Writes the costs of a pixel of the strip to `cell`.
INLINE void find_costs(const cost_source* source, int x, int y, __global uchar* cell) {
  if (source->stored) {
    __global const uchar* stored = source->stored + cell_offset(x, y, source->width);
    FOR_VECTORS (v, CELL_VECTORS)
      AT(bytes, cell + v * WIDE) = AT(bytes, stored + v * WIDE);
    return;
  }
  const cost_params prm = source->prm;
  const ulong pitch = source->width + 2 * source->margin;
  const ulong row = 4 * (source->part.first + y) * pitch + source->margin;
  const int column = matched_column(x, prm.min_disparity, source->width);
  __global const uchar* feature = source->reference + row + x;
  const bytes census[3] = {(bytes)feature[0], (bytes)feature[pitch], (bytes)feature[2 * pitch]};
  const uchar slope = feature[3 * pitch];
  // A masked pixel is matched against the margin, where there are no pixels.
  __global const uchar* candidates =
      source->other + row + (slope ? GREATER(-RANGE, LESSER(column, source->width)) : -RANGE);

  FOR_VECTORS (v, CELL_VECTORS) {
    const bytes a = AT(bytes, candidates) ^ census[0];
    const bytes b = AT(bytes, candidates + pitch) ^ census[1];
    const bytes c = AT(bytes, candidates + 2 * pitch) ^ census[2];
    // A full adder leaves two bytes to count instead of three.
    const bytes carries = count_bits((a & b) | (c & (a | b)));
    const bytes hamming = count_bits(a ^ b ^ c) + carries + carries;
    const bytes slopes = AT(bytes, candidates + 3 * pitch);
    const bytes cost = bytes_min(
        hamming + bytes_min(bytes_distance(slopes, (bytes)slope), (bytes)prm.gradient_limit),
        (bytes)MAX_COST);
    AT(bytes, cell + v * WIDE) =
        (slopes == (bytes)0 ? (bytes)prm.neutral : cost) | source->padding[v];
    candidates += WIDE;
  }
}

// A bundle reads a few cache lines of each row, which no CPU foresees.
INLINE void prefetch_bundle(const cost_source* source, int x, int y) {
  if (source->stored) {
    for (int i = 0; i < BUNDLE * RANGE; i += 64)
      PREFETCH(source->stored + cell_offset(x, y, source->width) + i);
    return;
  }
  const ulong pitch = source->width + 2 * source->margin;
  const int column = matched_column(x + BUNDLE, source->prm.min_disparity, source->width);
  for (int plane = 0; plane < 4; ++plane) {
    const ulong row = (4 * (source->part.first + y) + plane) * pitch + source->margin;
    PREFETCH(source->reference + row + x + BUNDLE / 2);
    FOR_VECTORS (line, RANGE / 64 + 1)
      PREFETCH(source->other + row + column + line * 64);
  }
}
)CL"
