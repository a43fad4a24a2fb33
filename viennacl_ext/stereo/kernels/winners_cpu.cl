R"CL(
// Picks the winners of both views along a row, from right to left, from each pixel's RANGE sums
// held in vectors.

#define SUM_VECTORS (RANGE / WORDS)

// PoCL unrolls nothing unasked, and a pixel's vectors stay in registers only if their loops are.
#if RANGE <= 512
#define FOR_VECTORS(v, count) _Pragma("unroll") for (int v = 0; v < (count); ++v)
#else
#define FOR_VECTORS(v, count) for (int v = 0; v < (count); ++v)
#endif

INLINE words disparities_of(int v) {
  return word_numbers() + (words)(v * WORDS);
}

// The best match so far of each pixel of the other view, by disparity plus distance from the row's
// end. Both arrays hold width + RANGE entries.
typedef struct {
  __global ushort* sums;
  __global ushort* disparities;
} other_row;

INLINE other_row begin_row(__global ushort* scratch, int width) {
  const other_row other = {scratch, scratch + width + RANGE};
  for (int i = 0; i < width + RANGE; ++i)
    other.sums[i] = NO_SUM;
  return other;
}

// NO_SUM beyond the range and 0 inside it: to be or-ed into the sums.
INLINE void mark_padding(words* padding, int disparities) {
  FOR_VECTORS (v, SUM_VECTORS)
    padding[v] = disparities_of(v) < (words)disparities ? (words)0 : (words)NO_SUM;
}

// Pixels wait here for winner-takes-all. Each of its steps (minimum, position, runner-up) depends
// on the one before, so only taking a step for many pixels at a time keeps the CPU busy.
#define BATCH (RANGE <= 512 ? 16 : 4)

typedef struct {
  words sums[BATCH][SUM_VECTORS];
  ushort best[BATCH];
} batch_of_sums;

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

// A later offer comes from a lower disparity, so it wins a tie.
INLINE void offer_matches(other_row other, int from_end, const words* sums) {
  FOR_VECTORS (v, SUM_VECTORS) {
    __global ushort* held_sums = other.sums + from_end + v * WORDS;
    __global ushort* held_disparities = other.disparities + from_end + v * WORDS;
    const words held = AT(words, held_sums);
    AT(words, held_disparities) = sums[v] <= held ? disparities_of(v) : AT(words, held_disparities);
    AT(words, held_sums) = words_min(sums[v], held);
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
