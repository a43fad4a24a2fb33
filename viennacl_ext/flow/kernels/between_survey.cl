R"CL(
// Surveys a pair at PROBES x PROBES places of each frame: how its light changes, and whether it
// spans a cut.

// Of a patch, and of the one that its flow leads to.
typedef struct {
  float4 in_first, in_second; // their mean colours
  float2 move;
  float contrast;    // the patch's standard deviation
  float correlation; // of the two
  float change;      // of the mean colour at the patch's own place
  int is_consistent;
  int unused[2];
} probe;

// A patch has 5x5 taps, so far apart that it covers a like share of any frame.
#define PATCH_REACH 2
#define PATCH_TAPS ((2 * PATCH_REACH + 1) * (2 * PATCH_REACH + 1))
#define LEAST_TAP_SPACING 2
#define TAPS_ACROSS_A_FRAME 400

// An item takes a probe; those of direction 1 are the later rows.
__kernel void probe_pair(PAIR, __global probe* restrict probes) {
  const int2 cells = cells_of(size);
  const int spacing = GREATER(LEAST_TAP_SPACING, GREATER(size.x, size.y) / TAPS_ACROSS_A_FRAME);
  FOR_MY_PIXELS (PROBES, 2 * PROBES) {
    const int direction = y / PROBES;
    const int2 cell = (2 * (int2)(x, y % PROBES) + 1) * cells / (2 * PROBES);
    const float2 point = centre_of(cell.x, cell.y), move = flow_at(FLOW(direction), size, point);
    // Sums round the middle tap keep their precision in a bright 16-bit frame.
    const colour own_middle = bilinear(FRAME(direction), size, point);
    const colour other_middle = bilinear(FRAME(!direction), size, point + move);
    colour own = 0, other = 0, change = 0;
    float own_squares = 0, other_squares = 0, products = 0;
    for (int down = -PATCH_REACH; down <= PATCH_REACH; ++down)
      for (int across = -PATCH_REACH; across <= PATCH_REACH; ++across) {
        const float2 tap = point + (float2)(spacing * across, spacing * down);
        const colour a = bilinear(FRAME(direction), size, tap) - own_middle;
        const colour b = bilinear(FRAME(!direction), size, tap + move) - other_middle;
        own += a;
        other += b;
        change += bilinear(FRAME(!direction), size, tap) - own_middle - a;
        own_squares += BRIGHTNESS(a) * BRIGHTNESS(a);
        other_squares += BRIGHTNESS(b) * BRIGHTNESS(b);
        products += BRIGHTNESS(a) * BRIGHTNESS(b);
      }
    own /= PATCH_TAPS;
    other /= PATCH_TAPS;
    const float2 means = (float2)(BRIGHTNESS(own), BRIGHTNESS(other));
    const float2 deviations =
        sqrt(fmax((float2)(own_squares, other_squares) / PATCH_TAPS - means * means, FLT_EPSILON));
    __global probe* found = probes + y * PROBES + x;
    found->in_first = direction ? other + other_middle : own + own_middle;
    found->in_second = direction ? own + own_middle : other + other_middle;
    found->move = direction ? -move : move;
    found->contrast = deviations.x;
    found->correlation =
        (products / PATCH_TAPS - means.x * means.y) / (deviations.x * deviations.y);
    found->change = size_of_change(change) / PATCH_TAPS;
    found->is_consistent = consistency(PASS_PAIR, direction, point, move) > 0.5f;
  }
}

#define ALL_PROBES (2 * PROBES * PROBES)

typedef struct {
  float4 firsts, seconds, first_squares, second_squares; // of the consistent probes
  float2 moves;
  float2 textured; // in each frame
  float consistent, matched, change, unused;
} probe_sums;

// A 16-bit frame may use only its low bits, or a narrow band. A band is stretched to fill no more
// than this share of 8 bits, so that noise does not pass for texture.
#define STRETCHED_BAND 0.25f
INLINE float grey_level(float darkest, float brightest) {
  return WHITE == UCHAR_MAX
             ? 1
             : fmax(1, fmin(brightest, (brightest - darkest) / STRETCHED_BAND) / UCHAR_MAX);
}

// Gain and offset make the means and deviations of the two frames agree.
#define LEAST_DEVIATION 2.0f // in grey levels
#define MOST_GAIN 4.0f
INLINE void fit_light(const probe_sums* sums, float darkest, __global pair_survey* survey) {
  const float count = fmax(sums->consistent, 1), least = LEAST_DEVIATION * survey->level;
  const float4 first = sums->firsts / count, second = sums->seconds / count;
  const float4 first_variance = fmax(sums->first_squares / count - first * first, least * least);
  const float4 second_variance =
      fmax(sums->second_squares / count - second * second, least * least);
  survey->gain = clamp(sqrt(second_variance / first_variance), 1 / MOST_GAIN, MOST_GAIN);
  survey->offset = second + darkest - survey->gain * (first + darkest);
}

#define LEAST_CONTRAST 3.0f // of a textured patch, in grey levels
#define LEAST_CORRELATION 0.7f
// Captions and black bars outlast a cut, so a match that stays within STILL_PIXELS says less.
#define STILL_PIXELS 0.5f
#define STILL_MATCH 0.65f

INLINE void add_probe(__global const probe* each, int direction, float darkest, float level,
                      probe_sums* sums) {
  sums->moves += each->move;
  sums->change += each->change;
  const bool is_textured = each->contrast > LEAST_CONTRAST * level;
  sums->textured += (float2)(is_textured && !direction, is_textured && direction);
  if (!each->is_consistent)
    return;
  const float4 first = each->in_first - darkest, second = each->in_second - darkest;
  sums->consistent += 1;
  sums->firsts += first;
  sums->seconds += second;
  sums->first_squares += first * first;
  sums->second_squares += second * second;
  if (is_textured && each->correlation > LEAST_CORRELATION)
    sums->matched += squared(each->move) < STILL_PIXELS * STILL_PIXELS ? STILL_MATCH : 1;
}

// At a cut few textured patches match, and the picture changes by more than noise would. Nothing
// matches a blank frame, so there only the size of the change tells a cut from a fade.
#define LEAST_MATCHED_SHARE 0.2f
#define BLANK_SHARE 0.005f // of the probes, that are textured
#define NOISE_CHANGE 2.0f  // in grey levels
#define FADE_CHANGE (WHITE / 5.0f)
INLINE bool is_cut(const probe_sums* sums, float level) {
  const bool has_blank = fmin(sums->textured.x, sums->textured.y) < BLANK_SHARE * PROBES * PROBES;
  return sums->matched <= LEAST_MATCHED_SHARE * (sums->textured.x + sums->textured.y) &&
         sums->change / ALL_PROBES > (has_blank ? FADE_CHANGE : NOISE_CHANGE * level);
}

// One group does it.
__kernel GROUP_SIZE(ITEMS, 1) void sum_probes(__global const probe* probes, int looks_for_cut,
                                              __global pair_survey* survey) {
  __local float2 ranges[ITEMS];
  __local probe_sums parts[ITEMS];
  const int item = get_local_id(0);
  float darkest = WHITE, brightest = 0;
  for (int i = item; i < ALL_PROBES; i += ITEMS) {
    const float own =
        BRIGHTNESS(FROM_FLOAT4(i < ALL_PROBES / 2 ? probes[i].in_first : probes[i].in_second));
    darkest = LESSER(darkest, own);
    brightest = GREATER(brightest, own);
  }
  ranges[item] = (float2)(darkest, brightest);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int other = 0; other < ITEMS; ++other) {
    darkest = LESSER(darkest, ranges[other].x);
    brightest = GREATER(brightest, ranges[other].y);
  }

  const float level = grey_level(darkest, brightest);
  probe_sums sums = {0};
  for (int i = item; i < ALL_PROBES; i += ITEMS)
    add_probe(probes + i, i >= ALL_PROBES / 2, darkest, level, &sums);
  parts[item] = sums;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item != 0)
    return;

  for (int other = 1; other < ITEMS; ++other) {
    sums.firsts += parts[other].firsts;
    sums.seconds += parts[other].seconds;
    sums.first_squares += parts[other].first_squares;
    sums.second_squares += parts[other].second_squares;
    sums.moves += parts[other].moves;
    sums.textured += parts[other].textured;
    sums.consistent += parts[other].consistent;
    sums.matched += parts[other].matched;
    sums.change += parts[other].change;
  }
  survey->level = level;
  survey->drift = sums.moves / ALL_PROBES;
  survey->is_cut = looks_for_cut && is_cut(&sums, level);
  fit_light(&sums, darkest, survey);
}
)CL"
