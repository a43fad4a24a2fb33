R"CL(
// Writes the results.

// An estimate of a vector's error is a sum of these times what each names.
typedef struct {
  float base;
  float length;          // of the vector
  float gap;             // the forward-backward error, by the nearest node of the other frame
  float least_gap;       // the same for the best of the four nodes around
  float scatter;         // of the matches that the node's flow was fitted to
  float extrapolation;   // the distance to their middle, in nodes
  float distrust;        // of the node's own match
  float roughness;       // the greatest difference to the flows of the nodes around
  float outside;         // the length of a vector that leaves the frame
  float occlusion_gap;   // not a term: the gap beyond which a point is occluded
  float occlusion_share; // more, of the length
} cost_params;

typedef struct {
  int left, top, columns, rows;
} cell_range;

INLINE float2 flow_at(lattice l, __global const node* nodes, int direction, int column, int row,
                      float2 point) {
  column = clamped(column, 0, l.columns - 1), row = clamped(row, 0, l.rows - 1);
  __global const node* own = nodes + node_index(l, direction, column, row);
  return own->flow + change_over(own->slope, point - node_centre(l, column, row));
}

// The middle of a cell of several pixels lies between four. They are averaged unless an edge of the
// motion parts them.
INLINE float2 cell_flow(lattice field, __global const float2* flows, int pixels, int column,
                        int row) {
  if (pixels == 1)
    return flows[row * field.width + column];
  const int x = LESSER(column * pixels + pixels / 2, field.width - 1);
  const int y = LESSER(row * pixels + pixels / 2, field.height - 1);
  const float2 own = flows[y * field.width + x];
  float2 sum = own;
  for (int i = 1; i < 4; ++i) {
    const float2 other = flows[GREATER(y - i / 2, 0) * field.width + GREATER(x - i % 2, 0)];
    sum += squared(other - own) < 1 ? other : own;
  }
  return sum / 4;
}

// The terms of the error that come from the nodes round both ends of a vector.
INLINE float doubt_around(lattice l, __global const node* nodes, int direction, cost_params prm,
                          float2 point, float2 flow) {
  const float2 target = point + flow;
  const int2 here = node_at(l, point), corner = node_at(l, target - 0.5f * l.stride);
  float least_gap = INFINITY, roughness = 0;
  for (int i = 0; i < 4; ++i) {
    const float2 back =
        flow_at(l, nodes, 1 - direction, corner.x + i % 2, corner.y + i / 2, target);
    const float2 beside =
        flow_at(l, nodes, direction, here.x + i % 2 * 2 - 1, here.y + i / 2 * 2 - 1, point);
    least_gap = LESSER(least_gap, squared(flow + back));
    roughness = GREATER(roughness, squared(flow - beside));
  }
  __global const node* own = nodes + node_index(l, direction, here.x, here.y);
  return prm.base + prm.least_gap * native_sqrt(least_gap) + prm.scatter * own->scatter +
         prm.extrapolation * own->extrapolation + prm.distrust * (1 - own->trust) +
         prm.roughness * native_sqrt(roughness);
}

// An item takes a cell of `range`, which counts from the frames' corner as the outputs do.
__kernel void write_outputs(lattice l, __global const node* nodes, int direction, lattice field,
                            __global const float2* flows, int grid, cell_range range,
                            cost_params prm, OUTPUT_IMAGE(float2, vectors),
                            OUTPUT_IMAGE(uchar, costs), OUTPUT_IMAGE(uchar, occlusion)) {
  const float pixel = 1 << l.level;
  FOR_MY_PIXELS (range.columns, range.rows) {
    const int column = range.left + x, row = range.top + y;
    const float2 vector =
        cell_flow(field, flows, grid >> field.level, column, row) * (float)(1 << field.level);
    ROW(vectors, row)[column] = vector;
    if (!costs && !occlusion)
      continue;

    const float2 point = rescaled((float2)(column, row), grid / pixel);
    const float2 flow = vector / pixel, target = point + flow;
    const int2 there = node_at(l, target);
    const float gap = magnitude(flow + flow_at(l, nodes, 1 - direction, there.x, there.y, target));
    const float length = magnitude(flow);
    const bool leaves = !lies_inside(l, target, -0.5f);
    if (occlusion)
      ROW(occlusion, row)
    [column] = leaves || gap > prm.occlusion_gap + prm.occlusion_share * length ? 255 : 0;
    if (costs) {
      const float error = prm.gap * gap + (prm.length + (leaves ? prm.outside : 0)) * length +
                          doubt_around(l, nodes, direction, prm, point, flow);
      ROW(costs, row)
      [column] = LESSER(rounded(COST_PER_OCTAVE * native_log2(1 + pixel * error / COST_UNIT)), 255);
    }
  }
}

// For cells outside all regions.
__kernel void blank(int columns, int rows, OUTPUT_IMAGE(float2, vectors),
                    OUTPUT_IMAGE(uchar, costs), OUTPUT_IMAGE(uchar, occlusion)) {
  FOR_MY_PIXELS (columns, rows)
    write_unknown(PASS_IMAGE(vectors), PASS_IMAGE(costs), PASS_IMAGE(occlusion), x, y);
}
)CL"
