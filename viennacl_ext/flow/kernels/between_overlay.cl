R"CL(
// Finds captions and logos that stay while the picture moves. Their strokes are too thin for the
// flow, which would tear them.

// In grey levels.
#define MOST_FLICKER 5.0f
#define MOST_EDGE_FLICKER 3.0f
#define LEAST_EDGE 40.0f
#define LEAST_FLOW_MISMATCH 20.0f

// How much a pixel differs between the frames, in grey levels.
INLINE float flicker(PAIR, __global const pair_survey* survey, int pixel) {
  return size_of_change(second[pixel] - first[pixel]) / survey->level;
}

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
// An item takes a cell.
__kernel void count_static_edges(PAIR, __global const pair_survey* survey,
                                 __global uchar* restrict counts) {
  const int2 cells = cells_of(size);
  FOR_MY_PIXELS (cells.x, cells.y) {
    const int cell = y * cells.x + x;
    int count = 0;
    for (int row = y * CELL; row < LESSER((y + 1) * CELL, size.y); ++row)
      for (int column = x * CELL; column < LESSER((x + 1) * CELL, size.x); ++column) {
        if (flicker(PASS_PAIR, survey, row * size.x + column) > MOST_EDGE_FLICKER ||
            !has_lasting_edge(PASS_PAIR, survey->level, column, row))
          continue;
        const float2 point = (float2)(column, row);
        count += mismatch_along(PASS_PAIR, survey, 0, point, forward[cell]) > LEAST_FLOW_MISMATCH ||
                 mismatch_along(PASS_PAIR, survey, 1, point, backward[cell]) > LEAST_FLOW_MISMATCH;
      }
    counts[cell] = count;
  }
}

// Black bars and banners move with the picture in the flow too. So this lowers `margins` (left,
// top, right, bottom) to those in which nothing changes. An item takes STRIP rows of a column.
#define MOST_MARGIN_FLICKER 8.0f // in grey levels; a codec rings beside a bar
__kernel void measure_margins(PAIR, __global const pair_survey* survey, __global uint* margins) {
  FOR_MY_PIXELS (size.x, (size.y + STRIP - 1) / STRIP) {
    int top = size.y, bottom = -1;
    for (int row = y * STRIP; row < LESSER((y + 1) * STRIP, size.y); ++row)
      if (flicker(PASS_PAIR, survey, row * size.x + x) > MOST_MARGIN_FLICKER) {
        top = LESSER(top, row);
        bottom = row;
      }
    if (bottom < 0)
      continue;
    atomic_min(margins, x);
    atomic_min(margins + 1, top);
    atomic_min(margins + 2, size.x - 1 - x);
    atomic_min(margins + 3, size.y - 1 - bottom);
  }
}

// Chance gives a few static edges, and an overlay many.
#define OVERLAY_REACH 2 // in cells
#define LEAST_STATIC_EDGES 7
INLINE bool is_near_static_edges(__global const uchar* counts, int2 cells, int2 cell) {
  int count = 0;
#pragma unroll
  for (int down = -OVERLAY_REACH; down <= OVERLAY_REACH; ++down)
#pragma unroll
    for (int across = -OVERLAY_REACH; across <= OVERLAY_REACH; ++across)
      count += counts[index_of(cells, cell.x + across, cell.y + down)];
  return count >= LEAST_STATIC_EDGES;
}

// Whether a flow carries this pixel out of a plain overlay: all on the way stays, up to its edge.
INLINE bool is_carried_out(PAIR, __global const pair_survey* survey, __global const uchar* counts,
                           int direction, float2 point) {
  const float2 move = flow_at(FLOW(direction), size, point);
  if (mismatch_along(PASS_PAIR, survey, direction, point, move) <= LEAST_FLOW_MISMATCH)
    return false;
  const int steps = (int)(sqrt(squared(move)) / CELL) + 1;
  for (int step = 1; step <= steps; ++step) {
    const float2 place = point + move * step / steps;
    const int pixel = index_of(size, rounded_down(place.x + 0.5f), rounded_down(place.y + 0.5f));
    if (flicker(PASS_PAIR, survey, pixel) > MOST_EDGE_FLICKER)
      return is_near_static_edges(counts, cells_of(size), cell_at(place));
  }
  return false;
}

// A pixel of the overlay STAYS as it is. If the flow takes no notice of it, it also HIDES what a
// path would find there.
#define STAYS 1
#define HIDES 2

// Marks what stays in the margins, near static edges, or within them. An item takes a cell.
__kernel void mark_overlay(PAIR, __global const pair_survey* survey, __global const uchar* counts,
                           __global const uint* margins, __global uchar* restrict overlay) {
  const int2 cells = cells_of(size);
  FOR_MY_PIXELS (cells.x, cells.y) {
    const bool is_near = is_near_static_edges(counts, cells, (int2)(x, y));
    const bool has_flow =
        squared(forward[y * cells.x + x]) + squared(backward[y * cells.x + x]) > 1;
    for (int row = y * CELL; row < LESSER((y + 1) * CELL, size.y); ++row)
      for (int column = x * CELL; column < LESSER((x + 1) * CELL, size.x); ++column) {
        const int own = row * size.x + column;
        const float2 point = (float2)(column, row);
        const bool is_in_margin = column < margins[0] || row < margins[1] ||
                                  size.x - 1 - column < margins[2] || size.y - 1 - row < margins[3];
        if (flicker(PASS_PAIR, survey, own) > MOST_FLICKER)
          overlay[own] = 0;
        else if (is_near || (has_flow &&
                             (is_in_margin || is_carried_out(PASS_PAIR, survey, counts, 0, point) ||
                              is_carried_out(PASS_PAIR, survey, counts, 1, point))))
          overlay[own] = STAYS | HIDES;
        else
          overlay[own] = is_in_margin ? STAYS : 0;
      }
  }
}
)CL"
