R"CL(
// The GPU's volumes, and the lines that its sweeps follow through them.
//
// A volume holds RANGE numbers for each cell of a grid, in octets of eight disparities. An octet of
// costs is a uint, lowest nibble first; one of sums is the bytes 0 1 4 5 2 3 6 7. Either unpacks
// cheaply into the pairs (0, 4) to (3, 7).
//
// The grid is the strip with GRID_MARGIN columns added on the left and padding on the right and
// below. A line is cut into segments of STEPS cells, each with a constant stride: a diagonal jumps
// back across the grid only between segments, while it is outside the image. So sweeps need no
// bounds checks.
//
// Each row is two lines that start at its ends and meet in the middle, which halves the longest
// chain of dependent steps.

typedef struct {
  int width;    // of the image
  int half_row; // cells
  int pitch;
  int rows;
} grid;

typedef struct {
  int family;
  int number; // within its family
  int segments;
  int dx, dy;
  // What is stored for each segment, and for the line's end, is at slot + segment * slot_stride.
  ulong slot;
  int slot_stride;
} line;

INLINE int crossing_lines(grid cells) {
  return cells.pitch - GRID_MARGIN;
}

INLINE ulong volume_cells(grid cells) {
  return (ulong)cells.pitch * cells.rows;
}

// Line `first + offset`, which is of the same family as `first`. With a `first` that a whole group
// shares, a compiler can see that its items take the same branches. The lines of family 0 come
// first, because they are the longest.
INLINE line line_at(grid cells, int first, int offset) {
  const int half_rows = 2 * cells.rows, count = crossing_lines(cells);
  const int row_segments = cells.half_row / STEPS, segments = cells.rows / STEPS;
  const bool along = first < half_rows;
  const int family = along ? 0 : 1 + (first - half_rows) / count;
  const int number = (along ? first : (first - half_rows) % count) + offset;
  const ulong earlier =
      (ulong)half_rows * (row_segments + 1) + (ulong)(family - 1) * count * (segments + 1);
  const line found = {family,
                      number,
                      along ? row_segments : segments,
                      along ? 1 - number % 2 * 2 : slant_of(family),
                      !along,
                      (along ? 0 : earlier) + number,
                      along ? half_rows : count};
  return found;
}

INLINE ulong slot_of(line path, int segment) {
  return path.slot + (ulong)segment * path.slot_stride;
}

// The first pixel of a segment, in the strip's coordinates.
INLINE int2 segment_start(grid cells, line path, int segment) {
  const int step = segment * STEPS;
  if (path.family == 0)
    return (int2)(path.dx > 0 ? step : 2 * cells.half_row - 1 - step, path.number / 2);
  const uint count = crossing_lines(cells);
  const int along = (uint)(path.number + (path.dx == 0 ? 0 : step)) % count;
  return (int2)(path.dx < 0 ? count - 1 - along : along - GRID_MARGIN, step);
}

INLINE ulong cell_of(grid cells, int2 pixel) {
  return (ulong)pixel.y * cells.pitch + (GRID_MARGIN + pixel.x);
}

// P2 on the way into each cell of a segment, a byte each. An item takes a segment of a line.
__kernel void plan_penalties(IMAGE(const ushort, guide), strip part, grid cells, int lines,
                             path_params prm, int from_above, int from_below,
                             __global uint2* penalties) {
  const int index = get_global_id(0);
  const int segment = get_global_id(1);
  const line path = line_at(cells, index, 0);
  if (index >= lines || segment > path.segments)
    return;

  const int top = part.first - from_above;
  const int bottom = part.first + part.rows + from_below;
  const int2 start = segment_start(cells, path, segment);
  uint packed[2] = {0, 0};
  int previous = -1;
#pragma unroll
  for (int k = -1; k < STEPS; ++k) {
    const int x = start.x + k * path.dx;
    const int y = part.first + start.y + k * path.dy;
    const int intensity =
        x >= 0 && x < cells.width && y >= top && y < bottom ? ROW(guide, y)[x] : -1;
    if (k >= 0 && previous >= 0 && intensity >= 0)
      packed[k / 4] |= jump_penalty(prm, previous, intensity) << k % 4 * 8;
    previous = intensity;
  }
  penalties[slot_of(path, segment)] = (uint2)(packed[0], packed[1]);
}
)CL"
