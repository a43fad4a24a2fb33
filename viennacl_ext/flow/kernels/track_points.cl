R"CL(
// Tracks each point to the next frame and back. A work-group takes a point, and all its items take
// the same branches.
//
// The flow's nodes round a point seed it. Beside an edge of the motion they differ, so each
// distinct seed is refined by Lucas-Kanade down the pyramid, and the best fit must be clearly the
// best.

// The seeds: the flow of 3x3 nodes, and then these.
#define NODE_SEEDS 9
#define MATCH_SEED 9   // the nearest node's own match
#define MOTION_SEED 10 // the point's last motion, or none: the nodes may all be a period off
#define COARSE_SEED 11 // from a level higher up, for what is too small for the nodes
#define SEEDS 12

// Lengths are in pixels of the first level below the nodes', or of the level that is worked on.
#define DISTINCT_SEEDS 1.0f
#define DISTINCT_PLACES 2.0f
#define SEED_LEEWAY 0.35f // the standard deviation of a seed's error
#define WIDE_LEEWAY 3.0f
#define MOST_DEVIATION 1.5f // of a place, by the patch alone

#define LEAST_CORRELATION 0.5f
#define GOOD_CORRELATION 0.9f  // needs no COARSE_SEED
#define SURE_CORRELATION 0.95f // needs no support from the nodes
#define UNIQUENESS 3           // a rival's misfit, over the best one's
#define LIKE_MISFIT 1.5f       // that of a fit which is as good, likewise
#define RIVAL_JERK 4           // a change of motion so many times the best one's is no rival
#define WHOLE_SHIFT 0.5f       // pixels
#define LEAST_MISFIT 0.002f    // that resampling leaves

// Support weights fall with the distance from the middle and with the difference to its brightness,
// so that the patch follows the surface that the point is on.
#define SUPPORT_DISTANCE 6.0f
#define SUPPORT_CONTRAST (15.0f * GREY_LEVEL)

// One direction of a pair. `levels` has a lattice for each level, whose first frame is in slot 0.
typedef struct {
  __global const ushort* pixels;
  __global const lattice* levels;
  __global const node* nodes;
  lattice shape; // of the nodes
  int direction, from_slot;
} search;

typedef struct {
  float2 motion;
  float4 slope;
  float correlation, variance;
} track;

// Pixels that lie beyond either frame have no weight. `there` is where the patch is expected.
INLINE void weigh_support(IMAGE(const ushort, pixels), lattice l, int x, int y, placement there,
                          float per_contrast, patch* own) {
  const float middle = ROW(pixels, y)[x];
  FOR_MY_PATCH_PIXELS {
    const float contrast = (ROW(pixels, y + dy)[x + dx] - middle) * per_contrast;
    const float distance = 1 + (dx * dx + dy * dy) * (1 / (SUPPORT_DISTANCE * SUPPORT_DISTANCE));
    const float2 target = there.middle + dx * there.right + dy * there.down;
    const bool is_seen =
        lies_inside(l, (float2)(x + dx, y + dy) - MARGIN, 0) && lies_inside(l, target - MARGIN, 0);
    own->weights[i] = is_seen / ((1 + contrast * contrast) * distance * distance);
  }
}

// A level with its margin, as the three arguments of an image.
#define LEVEL(s, l, slot) (s).pixels, own_origin(l, slot) - MARGIN*((l).pitch + 1), (l).pitch

// Refines `motion` from level `top` down. `slope` is the flow's, which warps the patch.
INLINE track refine(search s, float2 from, float2 motion, float4 slope, int top, float per_contrast,
                    __local float8* scratch) {
  track found = {motion, slope, NAN, NAN};
  for (int level = top; level >= 0; --level) {
    const lattice l = s.levels[level];
    const float pixel = 1 << level;
    // The patch lies on whole pixels, so its middle moves a little otherwise than the point.
    const float2 exact = rescaled(from, 1 / pixel) + MARGIN;
    const int x = rounded(exact.x), y = rounded(exact.y);
    const float2 start = (float2)(x, y) + change_over(slope, (float2)(x, y) - exact);
    placement at = {start + found.motion / pixel, (float2)(1, 0) + slope.lo,
                    (float2)(0, 1) + slope.hi};
    // The last motion may be far off, and then the middle's brightness singles out too few pixels.
    const bool is_rough = level == top && top == s.shape.level;
    patch own;
    weigh_support(LEVEL(s, l, s.from_slot), l, x, y, at, is_rough ? 0 : per_contrast, &own);
    take_patch(LEVEL(s, l, s.from_slot), x, y, scratch, &own);
    const patch_fit fit =
        lucas_kanade(&own, LEVEL(s, l, 1 - s.from_slot), (int2)(l.width, l.height) + 2 * MARGIN,
                     level < s.shape.level ? SEED_LEEWAY : WIDE_LEEWAY, scratch, &at);
    if (fit.correlation > 0)
      found.motion = pixel * (at.middle - start);
    const float3 covariance = covariance_of(&own, fit, WIDE_LEEWAY);
    found.correlation = fit.correlation;
    found.variance = covariance.x + covariance.z;
  }
  return found;
}

INLINE float misfit_of(float correlation) {
  return GREATER(1 - correlation, 0) + LEAST_MISFIT;
}

// The best motion of the point at `from`, NaN if no seed fits, and whether it can be believed.
INLINE float2 follow(search s, float2 from, float2 last_motion, __local float8* scratch,
                     bool* is_believed) {
  const float node_pixel = 1 << s.shape.level, unit = node_pixel / 2;
  const float2 among_nodes = rescaled(from, 1 / node_pixel);
  const int2 nearest = node_at(s.shape, among_nodes);
  float2 seeds[SEEDS];
  track tracks[SEEDS], best = {(float2)NAN, (float4)0, 0, NAN}, steady = best;
  int count = 0;
  bool has_trusted_node = false;
  for (int turn = 0; turn < SEEDS; ++turn) {
    const int around = turn < NODE_SEEDS ? (turn + NODE_SEEDS / 2) % NODE_SEEDS : NODE_SEEDS / 2;
    const int column = clamped(nearest.x + around % 3 - 1, 0, s.shape.columns - 1);
    const int row = clamped(nearest.y + around / 3 - 1, 0, s.shape.rows - 1);
    const node own = s.nodes[node_index(s.shape, s.direction, column, row)];
    has_trusted_node |= own.trust > 0;
    const float2 flow =
        own.flow + change_over(own.slope, among_nodes - node_centre(s.shape, column, row));
    const float2 seed =
        turn == MOTION_SEED ? last_motion : node_pixel * (turn == MATCH_SEED ? own.match : flow);

    bool is_needed = true;
    for (int i = 0; i < count; ++i)
      is_needed &= squared((seeds[i] - seed) / unit) >= DISTINCT_SEEDS * DISTINCT_SEEDS;
    if (turn == MOTION_SEED) {
      steady = best;
      is_needed = !(squared((best.motion - seed) / unit) < DISTINCT_SEEDS * DISTINCT_SEEDS);
    }
    if (turn == COARSE_SEED)
      is_needed = best.correlation < GOOD_CORRELATION;
    if (is_needed) {
      const int top = s.shape.level + (turn == COARSE_SEED ? 1 : turn == MOTION_SEED ? 0 : -1);
      const float4 slope = turn < MOTION_SEED ? own.slope : 0;
      const track found = refine(s, from, seed, slope, top, 1 / SUPPORT_CONTRAST, scratch);
      if (found.correlation > best.correlation)
        best = found;
      if (turn == MOTION_SEED)
        steady = found;
      seeds[count] = seed;
      tracks[count++] = found;
    }
  }

  // Among the periods of a pattern, which fit alike, the one that keeps the point's pace is taken.
  const bool is_steady = steady.correlation > SURE_CORRELATION &&
                         misfit_of(steady.correlation) < LIKE_MISFIT * misfit_of(best.correlation);
  if (is_steady)
    best = steady;
  bool has_rival = false;
  for (int i = 0; i < count; ++i)
    has_rival |= squared(tracks[i].motion - best.motion) > DISTINCT_PLACES * DISTINCT_PLACES &&
                 tracks[i].correlation > 1 - UNIQUENESS * misfit_of(best.correlation) &&
                 !(is_steady && magnitude(tracks[i].motion - last_motion) >
                                    RIVAL_JERK * magnitude(best.motion - last_motion));
  const bool is_supported = has_trusted_node && squared((best.motion - seeds[0]) / unit) <
                                                    DISTINCT_PLACES * DISTINCT_PLACES;
  *is_believed = !has_rival && best.variance < MOST_DEVIATION * MOST_DEVIATION &&
                 best.correlation > (is_supported ? LEAST_CORRELATION : SURE_CORRELATION);
  if (!*is_believed || s.direction != 0)
    return best.motion;
  // Weights that favour one side of an edge turn the blur of resampling into a drift. So the whole
  // patch has the last word, if it moves as one.
  const track whole = refine(s, from, best.motion, best.slope, 0, 0, scratch);
  const bool agrees = misfit_of(whole.correlation) < LIKE_MISFIT * misfit_of(best.correlation) &&
                      squared(whole.motion - best.motion) < WHOLE_SHIFT * WHOLE_SHIFT;
  return agrees ? whole.motion : best.motion;
}

INLINE bool is_in_view(lattice l, __global const ushort* coverage, int slot, float2 place) {
  return lies_inside(l, place, -0.5f) &&
         !is_masked(l, coverage, slot, rounded(place.x), rounded(place.y));
}

// Each coverage is null unless that frame has a mask. `moved` gets a point in the slot that it had.
__kernel GROUP_SIZE(PATCH_ITEMS, 1) void track_points(
    __global const ushort* pixels, __global const lattice* levels, int first_slot,
    __global const ushort* first_coverage, __global const ushort* second_coverage, lattice shape,
    __global const node* nodes, float tolerance, __global const tracked_point* points,
    cell_grid cells, __global tracked_point* restrict moved, __global int* heads,
    __global int* restrict links) {
  __local float8 scratch[PATCH_ITEMS + 1];
  const int index = get_group_id(0);
  tracked_point own = points[index];
  const float2 last_motion = own.age > 0 ? own.motion : 0;
  bool is_alive = own.id != 0 && is_in_view(levels[0], first_coverage, first_slot, own.place);
  for (int direction = 0; direction < 2 && is_alive; ++direction) {
    const search s = {pixels, levels, nodes, shape, direction, first_slot ^ direction};
    bool is_believed;
    const float2 motion =
        follow(s, own.place, direction == 0 ? last_motion : -last_motion, scratch, &is_believed);
    if (direction == 0) {
      own.place += own.motion = motion;
      is_alive = is_believed && is_in_view(levels[0], second_coverage, 1 - first_slot, own.place);
    } else {
      is_alive = squared(own.motion + motion) < tolerance * tolerance;
    }
  }
  if (get_local_id(0) != 0)
    return;
  own.id = is_alive ? own.id : 0;
  ++own.age;
  moved[index] = own;
  if (is_alive)
    links[index] = atomic_xchg(heads + cell_index(cells, cell_at(cells, own.place)), index + 1);
}
)CL"
