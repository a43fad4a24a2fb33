R"CL(
// Picks the winners of both views along a row, from right to left, from each pixel's RANGE sums
// held in vectors.

#define SUM_VECTORS (RANGE / WORDS)

// PoCL unrolls nothing unasked, and a pixel's vectors stay in registers only if their loops are.
#if RANGE <= 512
#define FOR_VECTORS FOR_UP_TO
#else
#define FOR_VECTORS(v, count) for (int v = 0; v < (count); ++v)
#endif

INLINE words disparities_of(int v) {
  return word_numbers() + (words)(v * WORDS);
}

// Pixels wait here for winner-takes-all. Each of its steps (minimum, position, runner-up) depends
// on the one before, so only taking a step for many pixels at a time keeps the CPU busy. Vectors of
// NO_SUM lie round each pixel's sums, so that they can be read shifted by up to a batch.
#define BATCH (RANGE <= 512 ? 16 : 4)
#define GAP_VECTORS ((BATCH + WORDS - 1) / WORDS)
#define PIXEL_WORDS (RANGE + GAP_VECTORS * WORDS)

typedef struct {
  words first_gap[GAP_VECTORS];
  words sums[BATCH][SUM_VECTORS + GAP_VECTORS];
  ushort best[BATCH];
} batch_of_sums;

INLINE void open_batch(batch_of_sums* batch) {
  for (int v = 0; v < GAP_VECTORS; ++v) {
    batch->first_gap[v] = (words)NO_SUM;
    for (int i = 0; i < BATCH; ++i)
      batch->sums[i][SUM_VECTORS + v] = (words)NO_SUM;
  }
}

// The best match so far of each pixel of the other view, by disparity plus distance from the row's
// end. Both arrays hold OTHER_ENTRIES.
#define OTHER_ENTRIES(width) ((width) + RANGE + GAP_VECTORS * WORDS)

typedef struct {
  __global ushort* sums;
  __global ushort* disparities;
} other_row;

INLINE other_row begin_row(__global ushort* scratch, int width) {
  const other_row other = {scratch, scratch + OTHER_ENTRIES(width)};
  for (int i = 0; i < OTHER_ENTRIES(width); ++i)
    other.sums[i] = NO_SUM;
  return other;
}

// NO_SUM beyond the range and 0 inside it: to be or-ed into the sums.
INLINE void mark_padding(words* padding, int disparities) {
  FOR_VECTORS (v, SUM_VECTORS)
    padding[v] = disparities_of(v) < (words)disparities ? (words)0 : (words)NO_SUM;
}

INLINE void pick_batch_winners(batch_of_sums* batch, int pixels, wta_params prm,
                               __global uint* winners) {
  ushort argmins[BATCH], rivals[BATCH];
  for (int i = 0; i < pixels; ++i) {
    words lowest = batch->sums[i][0];
    FOR_VECTORS (v, SUM_VECTORS)
      lowest = words_min(lowest, batch->sums[i][v]);
    batch->best[i] = LOWEST_WORD(lowest);
  }
  for (int i = 0; i < pixels; ++i) {
    words first = (words)NO_SUM;
    FOR_VECTORS (from_end, SUM_VECTORS) {
      const int v = SUM_VECTORS - 1 - from_end;
      first = batch->sums[i][v] == (words)batch->best[i] ? disparities_of(v) : first;
    }
    argmins[i] = LOWEST_WORD(first);
  }
  for (int i = 0; i < pixels; ++i) {
    // The difference wraps round for disparities below the winner's neighbour.
    const words from_below = word_numbers() - (words)(argmins[i] - 1);
    words lowest = (words)NO_SUM;
    FOR_VECTORS (v, SUM_VECTORS)
      lowest = from_below + (words)(v * WORDS) > (words)2 ? words_min(lowest, batch->sums[i][v])
                                                          : lowest;
    rivals[i] = LOWEST_WORD(lowest);
  }
  for (int i = 0; i < pixels; ++i) {
    const ushort* sums = (const ushort*)batch->sums[i];
    const int winner = argmins[i];
    winners[i] = packed_winner(prm, winner, batch->best[i], sums[GREATER(winner - 1, 0)],
                               sums[LESSER(winner + 1, RANGE - 1)], rivals[i]);
  }
}

// Offers a batch whose last pixel is `from_end` from the row's end. A later offer comes from a
// lower disparity, so it wins a tie. Pixel by pixel, each would load what the one before had just
// stored one word off, which stalls a CPU.
INLINE void offer_matches(other_row other, int from_end, const batch_of_sums* batch, int pixels) {
  FOR_VECTORS (v, SUM_VECTORS + GAP_VECTORS) {
    const int entry = from_end + v * WORDS;
    words held = AT(words, other.sums + entry);
    words held_disparities = AT(words, other.disparities + entry);
    words disparities = disparities_of(v);
    const ushort* sums = (const ushort*)&batch->sums[pixels - 1][v];
    for (int i = 0; i < pixels; ++i) {
      const words offered = ((const unaligned_words*)(sums - i * (PIXEL_WORDS + 1)))->value;
      held_disparities = offered <= held ? disparities : held_disparities;
      held = words_min(offered, held);
      disparities -= (words)1;
    }
    AT(words, other.sums + entry) = held;
    AT(words, other.disparities + entry) = held_disparities;
  }
}

INLINE void end_row(other_row other, int width, int min_disparity, int disparities,
                    __global uint* other_view) {
  for (int column = 0; column < width; ++column) {
    const int i = column - min_disparity;
    other_view[column] =
        i >= 0 && i < width + disparities - 1 ? other.disparities[i] * SIXTEENTHS : UNKNOWN;
  }
}
)CL"
