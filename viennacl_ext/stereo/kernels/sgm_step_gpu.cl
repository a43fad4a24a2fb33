R"CL(
// Following a line through the volume of costs, a segment at a time. A lane holds
// RANGE / BUSY_LANES disparities of its line.

// P1 in both halves: x for coming from the disparity below, y for coming from the one above.
INLINE uint2 outward_p1(path_params prm, line path) {
  return path.family == 0 ? (uint2)pair_of(prm.p1_along_rows)
                          : (uint2)(pair_of(prm.p1_nearer_below), pair_of(prm.p1_across_rows));
}

INLINE uint penalty_at(uint2 penalties, int step) {
  return (step < 4 ? penalties.x : penalties.y) >> step % 4 * 8 & 255;
}

// Moves L on to the next cell of its path.
INLINE void advance(lane_pairs* state, const lane_costs* costs, uint2 p1, uint p2,
                    __local exchange_buffer* shared) {
  const lane_pairs old = *state;
  uint lowest = old.at[0];
  FOR_UP_TO (i, LANE_PAIRS - 1)
    lowest = small_pair_min(lowest, old.at[i + 1]);
  lowest = is_busy() ? small_pair_min(lowest, straddling(lowest, lowest)) : pair_of(255);

  lane_neighbours near_by = exchange(shared, old.at[0], old.at[LANE_PAIRS - 1], lowest);
  if (my_lane() == 0)
    near_by.below = pair_of(255);
  if (my_lane() == BUSY_LANES - 1)
    near_by.above = pair_of(255);

  FOR_UP_TO (i, LANE_PAIRS) {
    const int first = i / 4 * 4, last = first + 3; // of the octet
    const uint before = i == 0 ? near_by.below : old.at[GREATER(i - 1, 0)];
    const uint after = i == LANE_PAIRS - 1 ? near_by.above : old.at[LESSER(i + 1, LANE_PAIRS - 1)];
    const uint below = i == first ? straddling(before, old.at[last]) : before;
    const uint above = i == last ? straddling(old.at[first], after) : after;
    const uint best = least_of_sums(below, p1.x, above, p1.y, old.at[i]);
    state->at[i] = plus_costs(capped_pair_difference(best, near_by.lowest, pair_of(p2)), costs, i);
  }
}

// What a sweep reads for a segment. It is fetched a segment ahead, to hide the memory's latency.
typedef struct {
  ulong start; // in pieces, of this lane's part of the first cell
  uint2 penalties;
  lane_costs costs[STEPS];
} segment_inputs;

INLINE int stride_of(grid cells, line path) {
  return (path.dy * cells.pitch + path.dx) * CELL_PIECES;
}

INLINE segment_inputs fetch_segment(grid cells, line path, int segment,
                                    __global const cost_piece* costs,
                                    __global const uint2* penalties) {
  segment_inputs inputs;
  inputs.start =
      cell_of(cells, segment_start(cells, path, segment)) * CELL_PIECES + my_first_piece();
  inputs.penalties = penalties[slot_of(path, segment)];
#pragma unroll
  for (int k = 0; k < STEPS; ++k)
    inputs.costs[k] = load_costs(costs + inputs.start + k * stride_of(cells, path));
  return inputs;
}

INLINE int last_column(grid cells, line path) {
  return segment_start(cells, path, path.segments - 1).x + (STEPS - 1) * path.dx;
}
)CL"
