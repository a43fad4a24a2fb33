R"CL(
// Finds the background's motion in each direction: the affine one whose matches lie furthest apart,
// by RANSAC on one match from each of TILES x TILES tiles. If only compact things have texture, the
// camera is taken to be at rest. There is none if much of the frame's rim moves otherwise, as where
// depths differ. A group has ITEMS items.

typedef struct {
  float plain_contrast; // the deviation of brightness below which a window is plain
  float tolerance;      // of a match that follows a motion
  float slope_score;    // of a hypothesis with a slope, against a shift that fits as well
  float least_majority; // of the samples, that must follow a slope
  float least_spread;   // of the background's matches: their deviation, in frames
  float most_outliers;  // the share of the rim's tiles that may move otherwise
  float least_bend;     // a slope that moves the matches by less than this is noise
  float changed_share;  // of a window's variance; with more in its difference, it has changed
  float better_by;      // the factor by which a faint texture's match must beat the background
  float least_change;   // a variance that rounding can give
  float own_edge_vote;  // on a plain area's motion; the frame's border has a vote of 1
  float moving_edge_vote;
  float least_area;     // as a share of the frame; smaller areas are left to the fill
  float most_trust;     // the mean in an area that noise can give; faint texture gives more
  float filled_scatter; // given to the nodes of a plain area, in full-size pixels
} background_params;

// An affine motion.
typedef struct {
  float4 slope;
  float2 place, flow; // the flow is NaN if there is none
} motion;

#define SAMPLES (TILES * TILES)

INLINE float2 motion_at(motion m, float2 point) {
  return m.flow + change_over(m.slope, point - m.place);
}

INLINE bool is_shift(motion m) {
  return squared(m.slope.lo) + squared(m.slope.hi) == 0;
}

INLINE bool follows(motion m, float2 point, float2 flow, background_params prm) {
  return squared(motion_at(m, point) - flow) < prm.tolerance * prm.tolerance;
}

// A window is WINDOW x WINDOW pixels of the level of the lattice `w`, in the first lanes of rows.
#define WINDOW 6
#define IN_WINDOW ((float8)(1, 1, 1, 1, 1, 1, 0, 0))

INLINE int2 window_of(lattice l, lattice w, int column, int row) {
  const float2 centre =
      nearest_inside(w, rescaled(node_centre(l, column, row), ratio_of_levels(l, w)));
  return (int2)((int)centre.x, (int)centre.y) + 1 - WINDOW / 2;
}

INLINE float variance_of(const float8* rows) {
  // Less one of them, the squares stay small enough for floats.
  float8 sums = 0, squares = 0;
  FOR_UP_TO (y, WINDOW) {
    const float8 values = (rows[y] - rows[0].s0) * IN_WINDOW;
    sums += values, squares += values * values;
  }
  const float mean = sum_of_eight(sums) * (1.0f / (WINDOW * WINDOW));
  return sum_of_eight(squares) * (1.0f / (WINDOW * WINDOW)) - mean * mean;
}

INLINE float variance_at(lattice w, __global const ushort* level, int2 corner) {
  float8 rows[WINDOW];
  FOR_UP_TO (y, WINDOW)
    rows[y] = GREY_STEP * eight_pixels(level + (corner.y + y) * w.pitch + corner.x);
  return variance_of(rows);
}

INLINE bool is_plain(float variance, background_params prm) {
  return variance < prm.plain_contrast * prm.plain_contrast;
}

// Gives the greatest of the items' keys, which are not negative.
INLINE int greatest_key(__local int* shared, int key) {
  if (get_local_id(0) == 0)
    *shared = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_max(shared, key);
  barrier(CLK_LOCAL_MEM_FENCE);
  return *shared;
}

// A key is a score above the index of what has it.
#define INDEX_BITS 20
#define KEY_OF(score, index) ((int)(score) << INDEX_BITS | (index))
#define INDEX_OF(key) ((key) & ((1 << INDEX_BITS) - 1))
#define TOP_SCORE 2047

// Takes a tile's most trusted match that is not of a plain window, where noise would have made it.
// A sample is (x, y, u, v), with the place in frames from the middle, or NaN. A group takes a tile.
__kernel GROUP_SIZE(ITEMS, 1) void pick_samples(lattice l, __global const node* nodes, lattice w,
                                                __global const ushort* pixels,
                                                background_params prm,
                                                __global float4* restrict samples) {
  __local int shared;
  const int tile = get_group_id(1), direction = get_group_id(2);
  const int2 size = (int2)(l.columns, l.rows), at = (int2)(tile % TILES, tile / TILES);
  const int2 first = at * size / TILES, count = (at + 1) * size / TILES - first;
  int best = 0;
  FOR_MY_SHARE (i, count.x * count.y) {
    const int column = first.x + i % count.x, row = first.y + i / count.x;
    const float trust = nodes[node_index(l, direction, column, row)].trust;
    const int key = KEY_OF(TOP_SCORE * trust, i);
    if (trust == 0 || key < best)
      continue;
    const int2 corner = window_of(l, w, column, row);
    best = is_plain(variance_at(w, pixels + own_origin(w, direction), corner), prm) ? best : key;
  }
  best = greatest_key(&shared, best);
  if (get_local_id(0) != 0)
    return;
  float4 found = NAN;
  if (best > 0) {
    const int column = first.x + INDEX_OF(best) % count.x, row = first.y + INDEX_OF(best) / count.x;
    found = (float4)(node_centre(l, column, row) / (float2)(l.width, l.height) - 0.5f,
                     nodes[node_index(l, direction, column, row)].match);
  }
  samples[direction * SAMPLES + tile] = found;
}

// The plane through a sample and two near it, which mostly lie on the same surface. The sample's
// shift alone if those are missing, and for every other tile, since that is less noisy.
#define TILES_APART 2
INLINE motion hypothesis_of(__global const float4* samples, int tile) {
  const int column = tile % TILES, row = tile / TILES;
  const float4 own = samples[tile];
  const float4 a = samples[tile + (column < TILES / 2 ? TILES_APART : -TILES_APART)] - own;
  const float4 b = samples[tile + (row < TILES / 2 ? TILES_APART : -TILES_APART) * TILES] - own;
  const float4 slope =
      (float4)(b.y * a.hi - a.y * b.hi, a.x * b.hi - b.x * a.hi) / (a.x * b.y - a.y * b.x);
  const motion made = {(column + row) % 2 && slope.x == slope.x ? slope : (float4)0, own.lo,
                       own.hi};
  return made;
}

// Gives each item the sum of all items' values.
INLINE float4 group_sum(__local float4* shared, float4 value) {
  const int item = get_local_id(0);
  shared[item] = value;
  for (int apart = ITEMS / 2; apart > 0; apart /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < apart)
      shared[item] = value += shared[item + apart];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared[0];
}

// A hypothesis's score is the moment of inertia of the samples that follow it, which is great if
// they are many and far apart. Each counts by how closely it follows. A slope can join two things
// by chance, so it must do clearly better than a shift. A group takes a tile's hypothesis.
__kernel GROUP_SIZE(ITEMS, 1) void rate_hypotheses(__global const float4* samples,
                                                   background_params prm,
                                                   __global int* restrict keys) {
  __local float4 shared[ITEMS];
  const int tile = get_group_id(1), direction = get_group_id(2);
  samples += direction * SAMPLES;
  const motion m = hypothesis_of(samples, tile);
  const float per_square = 1 / (prm.tolerance * prm.tolerance);
  float4 sums = 0;
  FOR_MY_SHARE (i, SAMPLES) {
    const float4 each = samples[i];
    const float weight = 1 - squared(motion_at(m, each.lo) - each.hi) * per_square;
    sums += weight > 0 ? weight * (float4)(each.lo, squared(each.lo), 1) : (float4)0;
  }
  sums = group_sum(shared, sums);
  const float inertia = GREATER(sums.z - squared(sums.xy) / GREATER(sums.w, 1), 0);
  const float most_inertia = 0.5f * SAMPLES; // with all samples in the corners
  const float score = (is_shift(m) ? 1 : prm.slope_score) * inertia / most_inertia;
  if (get_local_id(0) == 0)
    keys[direction * SAMPLES + tile] = KEY_OF(TOP_SCORE * score, tile);
}

// Over the samples that follow a motion.
typedef struct {
  float4 plain;  // x, y, u, v
  float4 with_x; // the same times x
  float4 with_y;
  float4 counts; // of those; of the rim's that do not follow; of the rim's that move; of all
} sample_sums;
#define SUMS 16

INLINE sample_sums added(sample_sums a, sample_sums b) {
  const sample_sums sum = {a.plain + b.plain, a.with_x + b.with_x, a.with_y + b.with_y,
                           a.counts + b.counts};
  return sum;
}

INLINE sample_sums sums_for(motion m, __global const float4* samples, background_params prm,
                            __local sample_sums* shared) {
  sample_sums sums = {0};
  FOR_MY_SHARE (i, SAMPLES) {
    const float4 each = samples[i];
    const int column = i % TILES, row = i / TILES;
    const bool is_there = each.z == each.z;
    const bool is_on_rim =
        is_there && (LESSER(column, row) == 0 || GREATER(column, row) == TILES - 1);
    const bool is_inlier = follows(m, each.lo, each.hi, prm);
    const float4 counted = is_inlier ? each : (float4)0;
    const sample_sums own = {counted, counted * counted.x, counted * counted.y,
                             (float4)(is_inlier, is_on_rim && !is_inlier,
                                      is_on_rim && magnitude(each.hi) > prm.tolerance, is_there)};
    sums = added(sums, own);
  }
  // One pass over the columns of a table is quicker than a tree of wide sums.
  barrier(CLK_LOCAL_MEM_FENCE);
  shared[get_local_id(0)] = sums;
  barrier(CLK_LOCAL_MEM_FENCE);
  __local float* table = (__local float*)shared;
  FOR_MY_SHARE (column, SUMS) {
    float sum = 0;
#pragma unroll 16
    for (int item = 0; item < ITEMS; ++item)
      sum += table[item * SUMS + column];
    table[column] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared[0];
}

#define REFITS 2
#define SLOPE_RIDGE 1e-4f // in frames squared; for samples along one line
#define RIM_TILES (4 * (TILES - 1))

// By least squares. `spread` gets the variance of the places.
INLINE motion fitted_to(sample_sums sums, background_params prm, float* spread) {
  const float share = 1 / GREATER(sums.counts.x, 1);
  const float4 mean = sums.plain * share;
  const float4 with_x = sums.with_x * share - mean * mean.x;
  const float4 with_y = sums.with_y * share - mean * mean.y;
  const float xx = with_x.x + SLOPE_RIDGE, xy = with_x.y, yy = with_y.y + SLOPE_RIDGE;
  const float4 slope = (float4)(yy * with_x.hi - xy * with_y.hi, xx * with_y.hi - xy * with_x.hi) /
                       (xx * yy - xy * xy);
  const float2 explained = slope.lo * with_x.hi + slope.hi * with_y.hi;
  const bool bends = explained.x + explained.y > prm.least_bend * prm.least_bend;
  *spread = with_x.x + with_y.y;
  const motion found = {bends ? slope : (float4)0, mean.lo, mean.hi};
  return found;
}

// Refits the best hypothesis to the samples that follow it. A group takes a direction.
__kernel GROUP_SIZE(ITEMS, 1) void fit_background(lattice l, __global const float4* samples,
                                                  __global const int* keys, background_params prm,
                                                  __global motion* restrict backgrounds) {
  __local sample_sums shared_sums[ITEMS];
  __local int shared_key;
  const int direction = get_group_id(2);
  samples += direction * SAMPLES;
  int best = 0;
  FOR_MY_SHARE (i, SAMPLES)
    best = GREATER(best, keys[direction * SAMPLES + i]);
  motion found = hypothesis_of(samples, INDEX_OF(greatest_key(&shared_key, best)));
  sample_sums sums;
  float spread;
  for (int refit = 0; refit < REFITS; ++refit) {
    sums = sums_for(found, samples, prm, shared_sums);
    found = fitted_to(sums, prm, &spread);
  }

  const bool is_wide = spread > prm.least_spread * prm.least_spread &&
                       (is_shift(found) || sums.counts.x > prm.least_majority * sums.counts.w);
  const float2 size = (float2)(l.width, l.height);
  found.place = (found.place + 0.5f) * size;
  found.slope = is_wide ? found.slope / size.xxyy : (float4)0;
  found.flow = is_wide ? found.flow : (float2)0;
  if ((is_wide ? sums.counts.y : sums.counts.z) > prm.most_outliers * RIM_TILES)
    found.flow = NAN;
  if (get_local_id(0) == 0)
    backgrounds[direction] = found;
}
)CL"
