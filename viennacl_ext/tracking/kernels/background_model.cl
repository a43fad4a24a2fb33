R"CL(
// Classifies a frame and learns from it, as tracking::background_model. An item takes a span.

#define WHOLE 65535
#define RAREST 3  // a level is background if the first is at most this many times as common
#define SPREADS 4 // how many mean distances still match, if that is more than the tolerance
#define WIDEST_SPREAD 32767
#define LEVEL_FRAMES 16   // over which a level is averaged
#define SPREAD_FRAMES 32  // and the mean distance
#define HASTY_FRAMES 12   // but faster in the first so many
#define NEWCOMER_FRAMES 3 // a level that has been seen in fewer is a newcomer's

// A span lies in one tile or two, whose values are `first` and `second`.
#if SPAN == 1
typedef int number;
#define WIDENED(value) ((int)(value))
#define NARROWED(value) (value)
#define BY_TILE(first, second) (first)
#else
typedef int16 number;
#define WIDENED(value) CONVERTED(int16, value)
#define NARROWED(value) CONVERTED(ushort16, value)
#define BY_TILE(first, second) ((int16)((int8)(first), (int8)(second)))
#endif

#define LOAD(plane) WIDENED(load_ushort(STATE_ROW(y, plane), x, size.x))
#define STORE(plane, value) store_ushort(STATE_ROW(y, plane), x, size.x, NARROWED(value))

// The light of the tiles that are (across, down) from the span's own.
#define LIGHT_AT(pixel, across, down)                                                              \
  lights[WITHIN(y / side + (down), 0, tiles.y - 1) * tiles.x +                                     \
         WITHIN((pixel) / side + (across), 0, tiles.x - 1)]
#define LIGHT(part, across, down)                                                                  \
  BY_TILE(LIGHT_AT(x, across, down).part, LIGHT_AT(x + SPAN / 2, across, down).part)

INLINE number relit(number level, number gain, number offset) {
  const number none = 0, lit = (level * gain >> GAIN_BITS) + offset;
  return WITHIN(lit, none, none + (WHITE << FRACTION));
}

// One half of the chroma of a `level` that has been relit already.
INLINE number relit_half(number half_chroma, number level, number gain, number tint) {
  const number most = MOST_CHROMA, lit = (half_chroma * gain + UNIT_GAIN / 2) >> GAIN_BITS;
  const number tinted =
      lit + ((((level >> (FRACTION + 1)) + lit) * tint + UNIT_GAIN / 2) >> GAIN_BITS);
  return WITHIN(tinted, -most, most);
}

// -1, 0 or 1. Such steps take a chroma to the median of what it matches.
INLINE number step_towards(number miss) {
  const number one = 1;
  return WITHIN(miss, -one, one);
}

// In 256ths of a grey: the greatest difference in grey or in either half of the chroma.
INLINE number distance_of(number seen, number seen_chroma, number level, number chroma) {
  const number miss = seen - level;
  const number red = RED_OF(seen_chroma) - RED_OF(chroma);
  const number blue = BLUE_OF(seen_chroma) - BLUE_OF(chroma);
  const number tint = GREATER(MAGNITUDE(red), MAGNITUDE(blue)) << FRACTION;
  return GREATER(MAGNITUDE(miss), tint);
}

INLINE number learnt_level(number level, number seen) {
  return level + (seen - level) / LEVEL_FRAMES;
}

INLINE number learnt_chroma(number chroma, number seen) {
  const number red = RED_OF(chroma), blue = BLUE_OF(chroma);
  return CHROMA_OF(red + step_towards(RED_OF(seen) - red),
                   blue + step_towards(BLUE_OF(seen) - blue));
}

INLINE number learnt_spread(number spread, number distance, int rate) {
  const int haste = GREATER(1, rate * HASTY_FRAMES / WHOLE);
  const number widest = WIDEST_SPREAD, moved = spread + (distance - spread) * haste / SPREAD_FRAMES;
  return LESSER(moved, widest);
}

INLINE number faded(number weight, number rate) {
  return weight - ((weight * rate + WHOLE) >> 16);
}

INLINE number rounded(number level) {
  return (level + (1 << FRACTION) / 2) >> FRACTION;
}

// `rate` is the weight of this frame; WHOLE starts anew. `held_rate` is that where a newcomer is
// held. A pixel that matches no level replaces the lightest. There may be no mask, and no chroma.
__kernel void update_background(IMAGE(const uchar, grey), IMAGE(const ushort, chroma),
                                IMAGE(const uchar, mask), int2 size, int tolerance, int rate,
                                int held_rate, __global const int4* lights, int2 tiles, int side,
                                IMAGE(uchar, marks), IMAGE(ushort, states),
                                IMAGE(uchar, foreground), IMAGE(uchar, background)) {
  FOR_MY_SPAN(size.x, size.y);
  const number none = 0, every = none == 0;
  const bool anew = rate == WHOLE || lights[tiles.x * tiles.y].y;
  number seen = WIDENED(load_uchar(ROW(grey, y), x, size.x)) << FRACTION;
  number seen_chroma = chroma ? WIDENED(load_ushort(ROW(chroma, y), x, size.x)) : none;
  const number masked = mask && !anew ? WIDENED(load_uchar(ROW(mask, y), x, size.x)) == 0 : none;
  const number last = anew ? none : LOAD(SPREAD);
  number spread = last >> 1;
  const number reach = GREATER(none + (tolerance << FRACTION), SPREADS * spread);

  const span held = anew ? (span)0 : load_uchar(HELD_ROW(y), x, size.x);
  const span ghost = anew ? (span)0 : load_uchar(GHOST_ROW(y), x, size.x);
  if (anew || ANY((held | ghost) != (span)0)) {
    store_uchar(HELD_ROW(y), x, size.x, (span)0);
    store_uchar(GHOST_ROW(y), x, size.x, (span)0);
  }

  // Most spans show just their first levels, and can leave the others where they are.
  const bool relights = !anew && lights[tiles.x * tiles.y].x;
  if (!anew && !relights) {
    const number level = LOAD(0), own_chroma = chroma ? LOAD(CHROMAS) : none;
    const number distance = distance_of(seen, seen_chroma, level, own_chroma);
    if (!ANY((span)NARROWED((distance > reach) | masked))) {
#pragma unroll
      for (int i = 0; i < LEVELS; ++i)
        STORE(WEIGHTS + i, faded(LOAD(WEIGHTS + i), none + rate) + (i == 0 ? rate : 0));
      const number learnt = learnt_level(level, seen);
      STORE(0, learnt);
      if (chroma)
        STORE(CHROMAS, learnt_chroma(own_chroma, seen_chroma));
      STORE(SPREAD, learnt_spread(spread, distance, rate) << 1);
      store_uchar(ROW(foreground, y), x, size.x, (span)0);
      store_uchar(ROW(background, y), x, size.x, NARROWED(rounded(learnt)));
      return;
    }
  }

  number levels[LEVELS], weights[LEVELS], chromas[LEVELS];
#pragma unroll
  for (int i = 0; i < LEVELS; ++i) {
    levels[i] = anew ? (i == 0 ? seen : none) : LOAD(i);
    weights[i] = anew ? none + (i > 0 ? 0 : rate == WHOLE ? 1 : WHOLE) : LOAD(WEIGHTS + i);
    chromas[i] = !chroma ? none : anew ? seen_chroma : LOAD(CHROMAS + i);
  }

  if (relights) {
    // The edge of a shadow runs through tiles, so any light between the neighbours' will do.
    number least = WHITE << FRACTION, most = 0;
    for (int down = -1; down <= 1; ++down)
      for (int across = -1; across <= 1; ++across) {
        const number lit = relit(levels[0], LIGHT(x, across, down), LIGHT(y, across, down));
        least = LESSER(least, lit);
        most = GREATER(most, lit);
      }
    most = levels[0] >= CLIPPED << FRACTION ? none + (WHITE << FRACTION) : most;
    const number nearest = WITHIN(seen, least, most);
    const number gain = LIGHT(x, 0, 0), offset = LIGHT(y, 0, 0);
#pragma unroll
    for (int i = 0; i < LEVELS; ++i) {
      levels[i] = relit(levels[i], gain, offset);
      chromas[i] = CHROMA_OF(relit_half(RED_OF(chromas[i]), levels[i], gain, LIGHT(z, 0, 0)),
                             relit_half(BLUE_OF(chromas[i]), levels[i], gain, LIGHT(w, 0, 0)));
    }
    levels[0] = (masked == 0) & (MAGNITUDE(seen - nearest) <= reach) ? nearest : levels[0];
  }
  seen = masked ? levels[0] : seen;
  seen_chroma = masked ? chromas[0] : seen_chroma;

  number matches[LEVELS];
  number unmatched = every, matched_weight = 0;
#pragma unroll
  for (int i = 0; i < LEVELS; ++i) {
    const number distance = distance_of(seen, seen_chroma, levels[i], chromas[i]);
    matches[i] = unmatched & (weights[i] > 0) & (distance <= reach);
    unmatched ^= matches[i];
    matched_weight = matches[i] ? weights[i] : matched_weight;
    if (i == 0)
      spread = matches[i] ? learnt_spread(spread, distance, rate) : spread;
    levels[i] = matches[i] ? learnt_level(levels[i], seen) : levels[i];
    chromas[i] = matches[i] ? learnt_chroma(chromas[i], seen_chroma) : chromas[i];
  }

  // What is seen in place of a ghost takes over from it.
  const number uncovered = (WIDENED(ghost) != 0) & (unmatched == 0);
  const number moves = (RAREST * matched_weight < weights[0]) & (uncovered == 0);
#pragma unroll
  for (int i = 1; i < LEVELS; ++i) {
    const number takes_over = uncovered & matches[i];
    levels[0] = takes_over ? levels[i] : levels[0];
    chromas[0] = takes_over ? chromas[i] : chromas[0];
    weights[0] += takes_over ? weights[i] : none;
    weights[i] = takes_over ? none : weights[i];
    matches[0] |= takes_over;
    matches[i] ^= takes_over;
  }

  // What keeps coming back, as a branch or a blinking lamp does, is learnt even if it is held.
  const number is_new = moves & (((last & 1) != 0) | (matched_weight < NEWCOMER_FRAMES * rate));
  const number own_rate = is_new & (WIDENED(held) != 0) ? none + held_rate : none + rate;
#pragma unroll
  for (int i = 0; i < LEVELS; ++i)
    weights[i] = faded(weights[i], own_rate) + (matches[i] ? own_rate : none);
  levels[LEVELS - 1] = unmatched ? seen : levels[LEVELS - 1];
  chromas[LEVELS - 1] = unmatched ? seen_chroma : chromas[LEVELS - 1];
  weights[LEVELS - 1] = unmatched ? own_rate : weights[LEVELS - 1];

#pragma unroll
  for (int i = LEVELS - 1; i > 0; --i) {
    const number rises = weights[i] > weights[i - 1];
    STORE(i, rises ? levels[i - 1] : levels[i]);
    STORE(WEIGHTS + i, LESSER(weights[i], weights[i - 1]));
    if (chroma || anew)
      STORE(CHROMAS + i, rises ? chromas[i - 1] : chromas[i]);
    levels[i - 1] = rises ? levels[i] : levels[i - 1];
    chromas[i - 1] = rises ? chromas[i] : chromas[i - 1];
    weights[i - 1] = GREATER(weights[i], weights[i - 1]);
  }
  STORE(0, levels[0]);
  STORE(WEIGHTS, weights[0]);
  if (chroma || anew)
    STORE(CHROMAS, chromas[0]);
  STORE(SPREAD, spread << 1 | (is_new & 1));
  store_uchar(ROW(foreground, y), x, size.x, NARROWED(moves ? none + WHITE : none));
  store_uchar(ROW(background, y), x, size.x, NARROWED(rounded(levels[0])));
}
)CL"
