R"CL(
// Finds captions and logos that stay while the picture moves. Their strokes are too thin for the
// flow, which would tear them. An item takes a cell.

// In grey levels.
#define MOST_FLICKER 5.0f
#define MOST_EDGE_FLICKER 3.0f
#define LEAST_EDGE 40.0f
#define LEAST_FLOW_MISMATCH 20.0f

// Whether both frames have a strong step, of the same sign, from this pixel to a neighbour.
INLINE bool has_lasting_edge(PAIR, float level, int x, int y) {
  const int own = y * size.x + x;
  bool found = false;
#pragma unroll
  for (int side = 0; side < 4; ++side) {
    const int next = index_of(size, x + (side == 0) - (side == 1), y + (side == 2) - (side == 3));
    const colour before = first[next] - first[own], after = second[next] - second[own];
    found |=
        size_of_change(before + after) - size_of_change(before - after) > 2 * LEAST_EDGE * level;
  }
  return found;
}

// Counts the pixels on an edge that stay as they are, though a flow takes them to something else.
__kernel void count_static_edges(PAIR, __global const pair_survey* survey,
                                 __global uchar* restrict counts) {
  const int2 cells = cells_of(size);
  FOR_MY_PIXELS (cells.x, cells.y) {
    const int cell = y * cells.x + x;
    int count = 0;
    for (int row = y * CELL; row < LESSER((y + 1) * CELL, size.y); ++row)
      for (int column = x * CELL; column < LESSER((x + 1) * CELL, size.x); ++column) {
        const int own = row * size.x + column;
        if (size_of_change(second[own] - first[own]) > MOST_EDGE_FLICKER * survey->level ||
            !has_lasting_edge(PASS_PAIR, survey->level, column, row))
          continue;
        const float2 point = (float2)(column, row);
        count += mismatch_along(PASS_PAIR, survey, 0, point, forward[cell]) > LEAST_FLOW_MISMATCH ||
                 mismatch_along(PASS_PAIR, survey, 1, point, backward[cell]) > LEAST_FLOW_MISMATCH;
      }
    counts[cell] = count;
  }
}

// Chance gives a few such pixels, and an overlay many. Near those, all that stays is marked with 1.
#define OVERLAY_REACH 2 // in cells
#define LEAST_STATIC_EDGES 7
__kernel void mark_overlay(PAIR, __global const pair_survey* survey, __global const uchar* counts,
                           __global uchar* restrict overlay) {
  const int2 cells = cells_of(size);
  FOR_MY_PIXELS (cells.x, cells.y) {
    int count = 0;
#pragma unroll
    for (int down = -OVERLAY_REACH; down <= OVERLAY_REACH; ++down)
#pragma unroll
      for (int across = -OVERLAY_REACH; across <= OVERLAY_REACH; ++across)
        count += counts[index_of(cells, x + across, y + down)];
    for (int row = y * CELL; row < LESSER((y + 1) * CELL, size.y); ++row)
      for (int column = x * CELL; column < LESSER((x + 1) * CELL, size.x); ++column) {
        const int own = row * size.x + column;
        overlay[own] = count >= LEAST_STATIC_EDGES &&
                       size_of_change(second[own] - first[own]) <= MOST_FLICKER * survey->level;
      }
  }
}
)CL"
