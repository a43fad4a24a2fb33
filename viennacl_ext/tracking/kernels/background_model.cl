R"CL(
// As tracking::background_model. An item takes a span. A row of the frame has seven rows of state:
// three grey levels in 256ths, the heaviest first; their weights in 65535ths; and the mean distance
// of what the first has matched.

#define LEVELS 3
#define WHOLE 65535
#define RAREST 3  // a level is background if the first is at most this many times as common
#define SPREADS 4 // how many mean distances still match, if that is more than the tolerance

#if SPAN == 1
typedef int number;
#define WIDENED(value) ((int)(value))
#define NARROWED(value) (value)
#else
typedef int16 number;
#define WIDENED(value) CONVERTED(int16, value)
#define NARROWED(value) CONVERTED(ushort16, value)
#endif

#define STATE_ROW(plane) ROW(states, (2 * LEVELS + 1) * y + (plane))
#define LOAD(plane) WIDENED(load_ushort(STATE_ROW(plane), x, size.x))
#define STORE(plane, value) store_ushort(STATE_ROW(plane), x, size.x, NARROWED(value))

// `rate` is the weight of this frame; WHOLE starts anew. A pixel that matches no level replaces the
// lightest. There may be no mask.
__kernel void update_background(IMAGE(const uchar, grey), IMAGE(const uchar, mask), int2 size,
                                int tolerance, int rate, IMAGE(ushort, states),
                                IMAGE(uchar, foreground), IMAGE(uchar, background)) {
  FOR_MY_SPAN(size.x, size.y);
  const number none = 0;
  const bool anew = rate == WHOLE;
  number seen = WIDENED(load_uchar(ROW(grey, y), x, size.x)) << 8;
  if (mask && !anew)
    seen = WIDENED(load_uchar(ROW(mask, y), x, size.x)) == 0 ? LOAD(0) : seen;
  number spread = anew ? none : LOAD(2 * LEVELS);
  const number reach = GREATER(none + (tolerance << 8), SPREADS * spread);

  number levels[LEVELS], weights[LEVELS];
  number unmatched = none == 0, matched_weight = 0, first_weight = 0;
#pragma unroll
  for (int i = 0; i < LEVELS; ++i) {
    const number level = anew ? (i == 0 ? seen : none) : LOAD(i);
    const number weight = anew ? none + (i == 0) : LOAD(LEVELS + i);
    const number miss = seen - level, distance = GREATER(miss, -miss);
    const number matches = unmatched & (weight > 0) & (distance <= reach);
    unmatched ^= matches;
    matched_weight = matches ? weight : matched_weight;
    if (i == 0) {
      first_weight = weight;
      spread += matches ? (distance - spread) / 32 : none;
    }
    levels[i] = level + (matches ? miss / 16 : none);
    weights[i] = weight - ((weight * rate + WHOLE) >> 16) + (matches ? none + rate : none);
  }
  levels[LEVELS - 1] = unmatched ? seen : levels[LEVELS - 1];
  weights[LEVELS - 1] = unmatched ? none + rate : weights[LEVELS - 1];

#pragma unroll
  for (int i = LEVELS - 1; i > 0; --i) {
    const number rises = weights[i] > weights[i - 1];
    STORE(i, rises ? levels[i - 1] : levels[i]);
    STORE(LEVELS + i, LESSER(weights[i], weights[i - 1]));
    levels[i - 1] = rises ? levels[i] : levels[i - 1];
    weights[i - 1] = GREATER(weights[i], weights[i - 1]);
  }
  STORE(0, levels[0]);
  STORE(LEVELS, weights[0]);
  STORE(2 * LEVELS, spread);
  const number moves = RAREST * matched_weight < first_weight ? none + 255 : none;
  store_uchar(ROW(foreground, y), x, size.x, NARROWED(moves));
  store_uchar(ROW(background, y), x, size.x, NARROWED((levels[0] + 128) >> 8));
}
)CL"
