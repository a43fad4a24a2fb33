R"CL(
// Where candidates come from: the coarser lattice, the neighbours, the wide search, the other
// direction, and hints.

typedef struct {
  int step_weight;     // the penalty for a pixel's step between neighbours
  int outside_cost;    // of a move that leaves the frame
  float jump;          // the penalty for any larger step, between nodes that look alike
  float least_jump;    // the share of it that is left across the strongest edge
  float jump_contrast; // of brightness, that takes away half of the rest
  float texture_ratio; // of the weakest gradient to the whole, at which a match is half believed
  float texture_floor; // the same for the weakest gradient itself, squared
  float step_ridge;    // damps the sub-pixel step, as a share of the texture
  float longest_step;
} match_params;

// No frame is as large, and a short holds it.
#define LONGEST_MOVE 20000.0f

// A node's reverse match is the cheapest match of the other direction that lands on it, negated. It
// is packed as 8 bits of cost and 12 for each axis, so that an atomic minimum picks it.
#define NO_REVERSE_MATCH UINT_MAX

INLINE uint packed_match(int cost, int2 move) {
  return move.x < -2047 || move.x > 2046 || move.y < -2047 || move.y > 2046
             ? NO_REVERSE_MATCH
             : (uint)cost << 24 | (move.y + 2048) << 12 | (move.x + 2048);
}

INLINE int2 unpacked_move(uint reverse) {
  return (int2)(reverse & 4095, reverse >> 12 & 4095) - 2048;
}

INLINE float guide_at(lattice l, __global const ushort* pixels, int direction, int column,
                      int row) {
  const int2 corner = window_corner(l, column, row) + 1;
  __global const ushort* first = pixels + own_origin(l, direction) + corner.y * l.pitch + corner.x;
  return (first[0] + first[1] + first[l.pitch] + first[l.pitch + 1]) * (GREY_STEP / 4);
}

INLINE edge edge_of(match_params prm, float2 step, float contrast) {
  const float share =
      prm.least_jump + (1 - prm.least_jump) / (1 + fabs(contrast) / prm.jump_contrast);
  const edge made = {rounded(prm.step_weight * step.x), rounded(prm.step_weight * step.y),
                     rounded(prm.jump * share), 0};
  return made;
}

// Starts each node from the nearest one of the coarser lattice; without that, from rest.
__kernel void inherit(lattice l, __global const ushort* pixels, lattice coarse,
                      __global const node* parents, __global const uint* parent_reverse_matches,
                      match_params prm, __global node* restrict nodes,
                      __global uint* restrict reverse_matches, __global edge* restrict edges) {
  const int scale = parents ? 1 << (coarse.level - l.level) : 1;
  FOR_MY_PIXELS (l.columns, 2 * l.rows) {
    const int direction = DIRECTION(l, y), row = NODE_ROW(l, y), index = y * l.columns + x;
    node own = {0};
    uint reverse = NO_REVERSE_MATCH;
    if (parents) {
      const float2 point = rescaled(node_centre(l, x, row), 1.0f / scale);
      const int2 at = node_at(coarse, point);
      const int parent = node_index(coarse, direction, at.x, at.y);
      own = parents[parent];
      const float2 change = change_over(own.slope, point - node_centre(coarse, at.x, at.y));
      own.match = (own.match + change) * (float)scale;
      own.flow = (own.flow + change) * (float)scale;
      if (parent_reverse_matches[parent] != NO_REVERSE_MATCH)
        reverse = packed_match(255, scale * unpacked_move(parent_reverse_matches[parent]));
    }
    own.guide = guide_at(l, pixels, direction, x, row);
    nodes[index] = own;
    reverse_matches[index] = reverse;
    edges[index] = edge_of(prm, own.slope.lo * (float)l.stride,
                           own.guide - guide_at(l, pixels, direction, x - 1, row));
    edges[2 * l.rows * l.columns + index] =
        edge_of(prm, own.slope.hi * (float)l.stride,
                own.guide - guide_at(l, pixels, direction, x, row - 1));
  }
}

// As in detail/proposals.hpp.
enum {
  FROM_FLOW,
  FROM_MATCH,
  FROM_NEIGHBOUR,
  FROM_NEIGHBOUR_FLOW,
  FROM_SEARCH,
  FROM_REVERSE,
  FROM_HINT,
  FROM_HISTORY
};
typedef struct __attribute__((aligned(4))) {
  char source, x, y, unused;
} proposal;

// Hints are in full-size pixels, a vector for each 2^shift of them along both axes.
typedef struct {
  int columns, rows, shift;
} hint_grid;

INLINE float2 hint_at(IMAGE(const float2, hints), hint_grid grid, lattice l, float2 centre) {
  const float2 point = (centre + 0.5f) * (float)(1 << l.level);
  return ROW(hints, LESSER((int)point.y >> grid.shift,
                           grid.rows - 1))[LESSER((int)point.x >> grid.shift, grid.columns - 1)] /
         (float)(1 << l.level);
}

// Carried along its slope to the node at (column, row).
INLINE float2 neighbours_flow(lattice l, __global const node* nodes, int direction, int column,
                              int row, proposal wanted) {
  const int dx = clamped(wanted.x, -column, l.columns - 1 - column),
            dy = clamped(wanted.y, -row, l.rows - 1 - row);
  __global const node* other = nodes + (direction * l.rows + row + dy) * l.columns + column + dx;
  return (wanted.source == FROM_NEIGHBOUR_FLOW ? other->flow : other->match) -
         change_over(other->slope, (float2)(dx * l.stride, dy * l.stride));
}

// Within LONGEST_MOVE.
INLINE lanes whole_moves(float_lanes flows) {
  flows = GREATER((float_lanes)-LONGEST_MOVE, LESSER(flows, (float_lanes)LONGEST_MOVE));
  return TO_LANES(flows + (flows < 0 ? (float_lanes)-0.5f : (float_lanes)0.5f));
}

// An item takes one candidate of a node on a GPU, and a row of nodes on a CPU. A source with
// nothing to offer leaves its place to the neighbour that the proposal names.
__kernel void propose(lattice shape, __global const uint* codes, __global const proposal* proposals,
                      int pass, __global const node* nodes, __global const short2* finds,
                      __global const uint* reverse_matches, IMAGE(const float2, hints),
                      hint_grid hinted, IMAGE(const float2, history), hint_grid remembered,
                      int outside_cost, __global candidates* restrict lists) {
  const lattice l = shape; // PoCL would read an argument again after every store
  FOR_MY_PIXELS (l.columns*(LANES / SPAN), 2 * l.rows) {
    const int column = x / (LANES / SPAN), index = y * l.columns + column;
    const int direction = DIRECTION(l, y), row = NODE_ROW(l, y), first_lane = x % (LANES / SPAN);
    const float2 centre = node_centre(l, column, row);
    float_lanes flows_x, flows_y;
    FOR_UP_TO (turn, SPAN) {
      const proposal wanted = proposals[pass * LANES + first_lane + turn];
      float2 flow = NAN;
      if (wanted.source == FROM_FLOW) {
        flow = nodes[index].flow + (float2)(wanted.x, wanted.y);
      } else if (wanted.source == FROM_MATCH) {
        flow = nodes[index].match + (float2)(wanted.x, wanted.y);
      } else if (wanted.source == FROM_SEARCH) {
        const short2 find = finds[index * FINDS + wanted.x];
        flow = (float2)(find.x, find.y);
      } else if (wanted.source == FROM_REVERSE && reverse_matches[index] != NO_REVERSE_MATCH) {
        const int2 move = unpacked_move(reverse_matches[index]);
        flow = (float2)(move.x, move.y);
      } else if (wanted.source == FROM_HINT && hints && direction == 0) {
        flow = hint_at(PASS_IMAGE(hints), hinted, l, centre);
      } else if (wanted.source == FROM_HISTORY && history && direction == 0) {
        flow = hint_at(PASS_IMAGE(history), remembered, l, centre);
      }
      if (!(squared(flow) < LONGEST_MOVE * LONGEST_MOVE))
        flow = neighbours_flow(l, nodes, direction, column, row, wanted);
      ELEMENT(flows_x, turn) = flow.x, ELEMENT(flows_y, turn) = flow.y;
    }
    const lanes moves_x = whole_moves(flows_x), moves_y = whole_moves(flows_y);
    STORE_LANES(short, lists[index].x, first_lane, moves_x);
    STORE_LANES(short, lists[index].y, first_lane, moves_y);
    STORE_LANES(short, lists[index].cost, first_lane,
                match_costs(l, codes, direction, window_corner(l, column, row), moves_x, moves_y,
                            outside_cost));
  }
}
)CL"
