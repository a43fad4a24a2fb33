R"CL(
// What the frames' masks mean for the matches and the outputs. `coverage` is laid out as the
// pyramids are, and `masked` says which directions start from a frame that has one.

#define COVERED 65535
#define WINDOW_REACH 3      // pixels from a node's centre to the rim of what its match rests on
#define LEAST_COVERAGE 0.6f // of that window, below which the match counts for nothing

// From 0 to 1, by how much of the window round a point is not masked.
INLINE float clearance(lattice l, __global const ushort* level, float2 point) {
  const int x = rounded(clamped_float(point.x, 0, l.width - 1));
  const int y = rounded(clamped_float(point.y, 0, l.height - 1));
  int sum = 0;
  for (int i = 0; i < 9; ++i)
    sum += level[(y + (i / 3 - 1) * WINDOW_REACH) * l.pitch + x + (i % 3 - 1) * WINDOW_REACH];
  const float hidden = (9 * COVERED - sum) / (9.0f * COVERED);
  return GREATER(1 - hidden / (1 - LEAST_COVERAGE), 0);
}

// Takes the trust from matches that start or end under a mask. An item takes a node.
__kernel void distrust_masked(lattice l, __global const ushort* coverage, int2 masked,
                              __global node* nodes) {
  FOR_MY_PIXELS (l.columns, 2 * l.rows) {
    const int direction = DIRECTION(l, y);
    __global node* own = nodes + y * l.columns + x;
    const float2 centre = node_centre(l, x, NODE_ROW(l, y));
    if (direction == 0 ? masked.x : masked.y)
      own->trust *= clearance(l, coverage + own_origin(l, direction), centre);
    if (direction == 0 ? masked.y : masked.x)
      own->trust *= clearance(l, coverage + own_origin(l, 1 - direction), centre + own->match);
  }
}

// Makes the cells whose middle pixel is masked unknown. `l` is of level 0. An item takes a cell.
__kernel void blank_masked(lattice l, __global const ushort* coverage, int direction, int grid,
                           int2 cells, OUTPUT_IMAGE(float2, vectors), OUTPUT_IMAGE(uchar, costs),
                           OUTPUT_IMAGE(uchar, occlusion)) {
  FOR_MY_PIXELS (cells.x, cells.y) {
    const int column = LESSER(x * grid + grid / 2, l.width - 1);
    const int row = LESSER(y * grid + grid / 2, l.height - 1);
    if (coverage[own_origin(l, direction) + row * l.pitch + column] == 0)
      write_unknown(PASS_IMAGE(vectors), PASS_IMAGE(costs), PASS_IMAGE(occlusion), x, y);
  }
}
)CL"
