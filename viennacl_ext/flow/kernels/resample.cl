R"CL(
// Gives each pixel of a field the consensus of the flows around it, each carried to the pixel along
// its slope: their weighted median, averaged with those near that. A flow counts for more if it
// lies close, if the frame looks alike there, and if it takes the pixel to one that looks alike. An
// item takes a pixel.

typedef struct {
  float spread;         // the distance, in taps, at which a flow's weight is a quarter
  float contrast;       // the same for the difference in brightness
  float mismatch;       // and for that between the pixel and its target
  float least_match;    // the share of the weight that no mismatch takes away
  float doubted_weight; // of an untrusted node; a trusted one has 1 more
  float radius;         // within which flows are averaged
} blend_rules;

#define MOST_TAPS 25
#define FOR_TAPS(tap, taps) _Pragma("unroll") for (int tap = 0; tap < (taps); ++tap)

typedef struct {
  float x[MOST_TAPS], y[MOST_TAPS], weight[MOST_TAPS];
} votes;

// 1 at 0, and a quarter at 1.
INLINE float falling(float square) {
  return 1 / ((1 + square) * (1 + square));
}

INLINE void cast_vote(votes* all, int tap, blend_rules rules, float2 flow, float2 taps_away,
                      float contrast, float weight) {
  all->x[tap] = flow.x;
  all->y[tap] = flow.y;
  const float apart = 1 + squared(taps_away) * (1 / (rules.spread * rules.spread));
  const float unlike = 1 + contrast * contrast * (1 / (rules.contrast * rules.contrast));
  all->weight[tap] = weight / (apart * apart * unlike * unlike);
}

// The first value with the least weighted distance to the others. Eight are tried at once.
INLINE float weighted_median(const float* values, const float* weights, int taps) {
  float median = 0, least = INFINITY;
  FOR_TAPS(pack, (taps + 7) / 8) {
#define VALUE(i) values[LESSER(8 * pack + (i), taps - 1)]
    const float8 tried =
        (float8)(VALUE(0), VALUE(1), VALUE(2), VALUE(3), VALUE(4), VALUE(5), VALUE(6), VALUE(7));
    float8 sums = 0;
    FOR_TAPS(j, taps)
    sums += weights[j] * fabs(tried - values[j]);
    const float distances[8] = {sums.s0, sums.s1, sums.s2, sums.s3,
                                sums.s4, sums.s5, sums.s6, sums.s7};
    FOR_TAPS(i, 8)
    if (8 * pack + i < taps) {
      median = distances[i] < least ? VALUE(i) : median;
      least = LESSER(least, distances[i]);
    }
  }
  return median;
}

INLINE float2 consensus(votes* all, int taps, float2 nearest, blend_rules rules, lattice field,
                        frame_pair frames, int x, int y) {
  float farthest = 0;
  FOR_TAPS(i, taps)
  farthest = GREATER(farthest, squared((float2)(all->x[i], all->y[i]) - nearest));

  float2 centre = nearest;
  if (farthest > rules.radius * rules.radius) {
    const float own = own_brightness(field, frames, x, y);
    FOR_TAPS(i, taps) {
      const float2 target = (float2)(x + all->x[i], y + all->y[i]);
      const float miss = (other_brightness(field, frames, target) - own) / rules.mismatch;
      all->weight[i] *= rules.least_match + falling(miss * miss);
    }
    centre = (float2)(weighted_median(all->x, all->weight, taps),
                      weighted_median(all->y, all->weight, taps));
  }

  float2 shift = 0;
  float total = 1e-30f;
  FOR_TAPS(i, taps) {
    const float2 away = (float2)(all->x[i], all->y[i]) - centre;
    const float weight = all->weight[i] * GREATER(rules.radius * rules.radius - squared(away), 0);
    shift += weight * away;
    total += weight;
  }
  return centre + shift / total;
}

// From the 4x4 nodes around.
__kernel void resample_nodes(lattice l, __global const node* nodes, int direction, lattice field,
                             __global const ushort* pixels, __global const int2* tones,
                             blend_rules rules, __global float2* restrict flows) {
  const frame_pair frames = frames_of(field, pixels, tones, direction);
  const float scale = ratio_of_levels(l, field), per_node = 1.0f / l.stride;
  FOR_MY_PIXELS (field.width, field.height) {
    const float2 point = rescaled((float2)(x, y), 1 / scale);
    const float2 place = (point - node_centre(l, 0, 0)) * per_node;
    const int left = (int)(place.x + 1) - 2, top = (int)(place.y + 1) - 2;
    const float own = own_brightness(field, frames, x, y);
    votes all;
    FOR_TAPS(i, 16) {
      const int column = clamped(left + i % 4, 0, l.columns - 1);
      const int row = clamped(top + i / 4, 0, l.rows - 1);
      __global const node* other = nodes + (direction * l.rows + row) * l.columns + column;
      const float2 away = point - node_centre(l, column, row);
      cast_vote(&all, i, rules, (other->flow + change_over(other->slope, away)) * scale,
                away * per_node, own - other->guide, rules.doubted_weight + other->trust);
    }
    flows[y * field.width + x] =
        consensus(&all, 16, (float2)(all.x[5], all.y[5]), rules, field, frames, x, y);
  }
}

// From 5x5 pixels of a field of the same level or the next coarser, `spacing` apart.
__kernel void resample_field(lattice l, __global const node* nodes, int direction, lattice source,
                             __global const float2* source_flows, int spacing, lattice field,
                             __global const ushort* pixels, __global const int2* tones,
                             blend_rules rules, __global float2* restrict flows) {
  const frame_pair frames = frames_of(field, pixels, tones, direction);
  const frame_pair source_frames = frames_of(source, pixels, tones, direction);
  const int shift = source.level - field.level;
  const float scale = 1 << shift;
  FOR_MY_PIXELS (field.width, field.height) {
    const float2 point = rescaled((float2)(x, y), 1 / scale);
    const float4 slope = node_over(l, nodes, direction, field, x, y)->slope;
    const float own = own_brightness(field, frames, x, y);
    votes all;
    FOR_TAPS(i, 25) {
      const int column = clamped((x >> shift) + (i % 5 - 2) * spacing, 0, source.width - 1);
      const int row = clamped((y >> shift) + (i / 5 - 2) * spacing, 0, source.height - 1);
      const float2 away = point - (float2)(column, row);
      cast_vote(&all, i, rules,
                (source_flows[row * source.width + column] + change_over(slope, away)) * scale,
                away / (float)spacing, own - own_brightness(source, source_frames, column, row),
                rules.doubted_weight + node_over(l, nodes, direction, source, column, row)->trust);
    }
    flows[y * field.width + x] =
        consensus(&all, 25, (float2)(all.x[12], all.y[12]), rules, field, frames, x, y);
  }
}
)CL"
