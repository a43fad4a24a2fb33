R"CL(
// Checks the matches, and replaces each by an affine fit to the trusted ones around it, which
// count for less the more edges lie between.

typedef struct {
  float tolerance;       // of the forward-backward check
  float tolerance_share; // more, of the match's length
  float border;          // that a match must keep from the frame's edge
  float agreement;       // between neighbours that support each other
  float least_support;   // the share of the 5x5 nodes that must
  float decay;           // of a weight's logarithm, from node to node
  float edge_decay;      // more, for each step of brightness
  float most_decay;      // that an edge adds
  float floor_weight;    // of a node's own prediction
  float ridge;           // damps the slope
  float far_ridge;       // more, by the squared distance to the matches
  float steepest;        // slope
  float residual_scale;  // the distance to the last fit that halves a match's weight
  float keep_beyond;     // a match this far from the fit stands,
  float keep_trust;      // if it is trusted more than this
  float least_trust;     // of a match that counts at all
} fill_params;

typedef struct {
  float2 match;
  float trust, guide;
} checked_match;

// An item takes a node.
__kernel void check_both_ways(lattice l, fill_params prm, __global const node* nodes,
                              __global checked_match* restrict checked) {
  FOR_MY_PIXELS (l.columns, 2 * l.rows) {
    __global const node* own = nodes + y * l.columns + x;
    const float2 target = node_centre(l, x, NODE_ROW(l, y)) + own->match;
    const int2 at = node_at(l, target);
    __global const node* back = nodes + node_index(l, 1 - DIRECTION(l, y), at.x, at.y);
    const float2 gap =
        own->match + back->match + change_over(back->slope, target - node_centre(l, at.x, at.y));
    const float tolerance = prm.tolerance + prm.tolerance_share * magnitude(own->match);
    const float closeness = GREATER(1 - squared(gap) / (tolerance * tolerance), 0);
    const float trust = lies_inside(l, target, prm.border) ? own->trust * closeness : 0;
    const checked_match found = {own->match, trust > prm.least_trust ? trust : 0, own->guide};
    checked[y * l.columns + x] = found;
  }
}

// Weighted sums over nodes, whose places a (along the line being swept) and c (across it) count
// from the node that holds the sums, and whose flow is (u, v).
typedef struct {
  float4 plain;  // 1, u, v, c
  float4 along;  // the same times a
  float4 second; // a a, c c, u c, v c
  float4 rest;   // u u + v v; then, not sums: the links to the node before, along and across
} moments;
#define LINK(m) (m).rest.y

INLINE moments no_moments(void) {
  const moments none = {0};
  return none;
}

// `sums` plus `weight` times `more`, whose node lies `step` further along. Keeps the links of
// `sums`.
INLINE moments gathered(moments sums, moments more, float weight, float step) {
  more.second.x += step * (2 * more.along.x + step * more.plain.x);
  sums.plain += weight * more.plain;
  sums.along += weight * (more.along + step * more.plain);
  sums.second += weight * more.second;
  sums.rest.x += weight * more.rest.x;
  return sums;
}

INLINE moments transposed(moments m) {
  const moments swapped = {(float4)(m.plain.xyz, m.along.x),
                           (float4)(m.plain.w, m.second.zw, m.along.w),
                           (float4)(m.second.yx, m.along.yz), m.rest.xzyw};
  return swapped;
}

// So that sums neither overflow nor become subnormal, which is slow.
#define FULL_WEIGHT 1e10f

INLINE moments seed_of(fill_params prm, float weight, float2 match, float2 flow, float2 links) {
  const float total = weight + prm.floor_weight;
  const float2 value = weight > 0 ? match : flow;
  moments seed = no_moments();
  seed.plain = FULL_WEIGHT * total * (float4)(1, value, 0);
  seed.rest = (float4)(FULL_WEIGHT * total * squared(value), links, 0);
  return seed;
}

INLINE float link_between(fill_params prm, float guide, float other_guide) {
  return native_exp(-prm.decay -
                    LESSER(prm.edge_decay * fabs(guide - other_guide), prm.most_decay));
}

// Trusts a checked match if enough of its neighbours agree. An item takes a node.
__kernel void seed_moments(lattice l, fill_params prm, __global const checked_match* checked,
                           __global node* restrict nodes, __global moments* restrict seeds) {
  FOR_MY_PIXELS (l.columns, 2 * l.rows) {
    const int direction = DIRECTION(l, y), row = NODE_ROW(l, y);
    const int index = y * l.columns + x;
    const checked_match own = checked[index];
    int support = 0;
    if (own.trust > 0) {
#pragma unroll
      for (int i = 0; i < 25; ++i) {
        const checked_match other =
            checked[node_index(l, direction, x + i % 5 - 2, row + i / 5 - 2)];
        support +=
            (other.trust > 0) & (squared(other.match - own.match) < prm.agreement * prm.agreement);
      }
    }
    const float trust = support >= 25 * prm.least_support ? own.trust : 0;
    nodes[index].trust = trust;
    const float2 links =
        (float2)(link_between(prm, own.guide, checked[node_index(l, direction, x - 1, row)].guide),
                 link_between(prm, own.guide, checked[node_index(l, direction, x, row - 1)].guide));
    seeds[index] = seed_of(prm, trust, own.match, nodes[index].flow, links);
  }
}

// Fits a node that was `old` to sums whose lines are columns, and gives its seed for another round.
INLINE moments fit_node(lattice l, fill_params prm, moments m, bool last, node old,
                        __global node* own) {
  const float share = 1 / m.plain.x;
  const float2 mean = m.plain.yz * share;
  const float2 centroid = (float2)(m.plain.w, m.along.x) * share;
  // A slope is believed less the further it must reach.
  const float ridge = prm.ridge + prm.far_ridge * squared(centroid);
  const float xx = GREATER(m.second.y * share - centroid.x * centroid.x, 0) + ridge;
  const float yy = GREATER(m.second.x * share - centroid.y * centroid.y, 0) + ridge;
  const float xy = m.along.w * share - centroid.x * centroid.y;
  const float2 with_x = m.second.zw * share - mean * centroid.x;
  const float2 with_y = m.along.yz * share - mean * centroid.y;
  float4 slope = (float4)(yy * with_x - xy * with_y, xx * with_y - xy * with_x) /
                 GREATER(xx * yy - xy * xy, ridge * ridge);
  const float4 steepest = prm.steepest * l.stride;
  slope = GREATER(-steepest, LESSER(slope, steepest));
  const float2 fitted = mean - change_over(slope, centroid);

  const float2 match = old.match;
  const float residual = squared(match - fitted);
  if (last) {
    const float2 explained = slope.lo * with_x + slope.hi * with_y;
    const float scatter = m.rest.x * share - squared(mean) - explained.x - explained.y;
    const bool keeps_own =
        old.trust > prm.keep_trust && residual > prm.keep_beyond * prm.keep_beyond;
    own->flow = old.flow = keeps_own ? match : fitted;
    own->slope = slope / (float)l.stride;
    own->scatter = native_sqrt(GREATER(scatter, 0));
    own->extrapolation = magnitude(centroid);
  }
  return seed_of(prm, old.trust / (1 + residual / (prm.residual_scale * prm.residual_scale)), match,
                 old.flow, m.rest.zy);
}
)CL"
