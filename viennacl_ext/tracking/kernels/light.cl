R"CL(
// Finds how the light differs between the background and a frame, tile by tile. A tile has
// TILE_SAMPLES² samples, `step` pixels apart. Light multiplies what is there, or adds to it, and so
// keeps its texture; an object replaces it.
//
// A tile's light is a gain in x and an offset, in 256ths of a grey, in y. Its measurement adds its
// kind in z, and in w the way in which it has changed.

#define UNEXPLAINED 0 // no light makes this of the background
#define PLAIN 1       // light may, but so may a plain object on plain ground
#define TEXTURED 2    // the background's texture is still there

#define DARKER 0
#define BRIGHTER 1
#define SAME 2
#define OUT_OF_THE_DARK 3 // the background is black, and tells nothing of what is now lit

#define MOST_GAIN 16
#define LEAST_CHANGE 2    // in greys; less, the levels follow by themselves
#define LEAST_SHARE 32    // and so they do less than one part in this many
#define LEAST_TEXTURE 1   // mean distance from the tile's mean, in greys
#define WITNESS_SHARE 24  // one tile in this many must show a change by its texture,
#define LEAST_WITNESSES 4 // and at least this many
#define DISSENT_SHARE 8   // or all but one in this many of the explained tiles must show it
#define SLACK_SHARE 16    // a plain tile's gain may differ from its witnesses' by one part in this
#define CHANGE_SHARE 4    // and by one part in this of the change
#define USABLE_SHARE 4    // one of a tile's samples in this many must be neither masked nor clipped
#define TEXTURE_LEAD 2    // texture must be this many times what the light leaves unexplained
#define NOISE_SHARE 4     // the tolerance allows for a mean noise of one part in this
#define NOISE_MARGIN 2    // a plain tile may miss by this many times its own noise
#define MOSTLY(part, whole) (4 * (part) > 3 * (whole))
#define FARTHEST_LENDER 3 // in tiles

#define FOR_SAMPLES                                                                                \
  for (int y = top; y < bottom; y += step)                                                         \
    for (int x = left; x < right; x += step)

INLINE bool tells_light(int seen, int level) {
  return GREATER(seen, level >> FRACTION) < CLIPPED;
}

// An item takes a tile. There may be no mask.
__kernel void measure_light(IMAGE(const uchar, grey), IMAGE(const uchar, mask),
                            IMAGE(const ushort, states), int2 size, int step, int2 tiles,
                            int tolerance, __global int4* measured) {
  const int tile = get_global_id(0), side = TILE_SAMPLES * step;
  if (tile >= tiles.x * tiles.y)
    return;
  const int left = tile % tiles.x * side, right = LESSER(left + side, size.x);
  const int top = tile / tiles.x * side, bottom = LESSER(top + side, size.y);
  int count = 0, seen_sum = 0, level_sum = 0, noise = 0;
  FOR_SAMPLES {
    const int seen = ROW(grey, y)[x], level = STATE_ROW(y, 0)[x];
    const int counts = tells_light(seen, level) && (!mask || ROW(mask, y)[x]);
    count += counts;
    seen_sum += counts * (seen << FRACTION);
    level_sum += counts * level;
    noise += counts * (STATE_ROW(y, SPREAD)[x] >> 1);
  }
  measured[tile] = (int4)(UNIT_GAIN, 0, UNEXPLAINED, SAME);
  if (2 * level_sum < tolerance * count << FRACTION &&
      seen_sum > level_sum + (tolerance * count << FRACTION)) {
    measured[tile].w = OUT_OF_THE_DARK;
    return;
  }
  if (USABLE_SHARE * count < TILE_SAMPLES * TILE_SAMPLES || level_sum == 0 ||
      seen_sum > MOST_GAIN * level_sum)
    return;

  const int gain = (((long)seen_sum << GAIN_BITS) + level_sum / 2) / level_sum;
  const int mean = seen_sum / count, offset = mean - level_sum / count;
  int gain_miss = 0, offset_miss = 0, texture = 0;
  FOR_SAMPLES {
    const int seen = ROW(grey, y)[x] << FRACTION, level = STATE_ROW(y, 0)[x];
    const int counts = tells_light(seen >> FRACTION, level) && (!mask || ROW(mask, y)[x]);
    gain_miss += counts * MAGNITUDE(seen - (level * gain >> GAIN_BITS));
    offset_miss += counts * MAGNITUDE(seen - level - offset);
    texture += counts * MAGNITUDE(seen - mean);
  }
  const int miss = LESSER(gain_miss, offset_miss);
  const bool textured =
      TEXTURE_LEAD * miss < texture && texture > (LEAST_TEXTURE * count << FRACTION);
  const bool adds = textured && !MOSTLY(offset_miss, gain_miss);
  const bool plain =
      miss <= GREATER((tolerance * count << FRACTION) / NOISE_SHARE, NOISE_MARGIN * noise);
  const bool changed = MAGNITUDE(offset) >= GREATER(LEAST_CHANGE << FRACTION, mean / LEAST_SHARE);
  measured[tile] = (int4)(gain, adds ? offset : 0,
                          textured ? TEXTURED
                          : plain  ? PLAIN
                                   : UNEXPLAINED,
                          changed ? offset > 0 : SAME);
}

// What the tiles that have changed in one direction say.
typedef struct {
  int explained, gain_sum;
  int witnesses, least_gain, most_gain; // of the textured ones
} testimony;

INLINE int2 light_of(int4 tile) {
  return tile.y != 0 ? (int2)(UNIT_GAIN, tile.y) : (int2)(tile.x, 0);
}

// `gains` is the range in which the tiles of each direction are believed, and empty if none is.
INLINE bool is_believed(int4 tile, int4 gains) {
  const int2 range = tile.w == DARKER ? gains.lo : gains.hi;
  return tile.z != UNEXPLAINED && (tile.w == SAME || (tile.x >= range.x && tile.x <= range.y));
}

INLINE int2 believed_gains(testimony said, int explained, int count) {
  int2 range = (int2)(1, 0);
  if (said.witnesses >= GREATER(LEAST_WITNESSES, count / WITNESS_SHARE))
    range = (int2)(said.least_gain, said.most_gain);
  else if (2 * said.explained > GREATER(count, LEAST_WITNESSES) &&
           DISSENT_SHARE * (explained - said.explained) < explained)
    range = (int2)(said.gain_sum / said.explained);
  else
    return range;
  const int2 slack = range / SLACK_SHARE + (int2)abs(range.x - UNIT_GAIN) / CHANGE_SHARE;
  return (int2)(range.x - slack.x, range.y + slack.y);
}

// One group takes all tiles. A tile that is not believed borrows from the nearest that are. The
// entry after the last tile's says in x whether the light has changed; if not, no other is written.
// In y it says whether nearly all has come out of the dark, so that the model starts anew.
__kernel GROUP_SIZE(GROUP, 1) void decide_light(__global const int4* measured, int2 tiles,
                                                __global int2* lights) {
  __local testimony said[2];
  __local int explained, lit_up, believed, gain_sum, offset_sum;
  const int me = get_local_id(0), count = tiles.x * tiles.y;
  if (me == 0) {
    const testimony nothing = {0, 0, 0, INT_MAX, 0};
    said[DARKER] = nothing;
    said[BRIGHTER] = nothing;
    explained = lit_up = believed = gain_sum = offset_sum = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = me; i < count; i += GROUP) {
    const int4 tile = measured[i];
    if (tile.w == OUT_OF_THE_DARK)
      atomic_inc(&lit_up);
    if (tile.z != UNEXPLAINED)
      atomic_inc(&explained);
    if (tile.z == UNEXPLAINED || tile.w == SAME)
      continue;
    atomic_inc(&said[tile.w].explained);
    atomic_add(&said[tile.w].gain_sum, tile.x);
    if (tile.z == TEXTURED) {
      atomic_inc(&said[tile.w].witnesses);
      atomic_min(&said[tile.w].least_gain, tile.x);
      atomic_max(&said[tile.w].most_gain, tile.x);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const int4 gains = (int4)(believed_gains(said[DARKER], explained, count),
                            believed_gains(said[BRIGHTER], explained, count));
  const bool has_changed = gains.x <= gains.y || gains.z <= gains.w;
  const int to_do = has_changed ? count : 0;
  if (me == 0)
    lights[count] = (int2)(has_changed, count > LEAST_WITNESSES && MOSTLY(lit_up, count));
  for (int i = me; i < to_do; i += GROUP)
    if (is_believed(measured[i], gains)) {
      atomic_inc(&believed);
      atomic_add(&gain_sum, light_of(measured[i]).x);
      atomic_add(&offset_sum, light_of(measured[i]).y);
    }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int i = me; i < to_do; i += GROUP) {
    const int column = i % tiles.x, row = i / tiles.x;
    int2 sum = 0;
    int lenders = 0;
    for (int reach = 0; reach <= FARTHEST_LENDER && lenders == 0; ++reach)
      for (int v = GREATER(row - reach, 0); v <= LESSER(row + reach, tiles.y - 1); ++v)
        for (int u = GREATER(column - reach, 0); u <= LESSER(column + reach, tiles.x - 1); ++u)
          if (is_believed(measured[v * tiles.x + u], gains)) {
            sum += light_of(measured[v * tiles.x + u]);
            ++lenders;
          }
    lights[i] = lenders > 0    ? sum / lenders
                : believed > 0 ? (int2)(gain_sum, offset_sum) / believed
                               : (int2)(UNIT_GAIN, 0);
  }
}
)CL"
