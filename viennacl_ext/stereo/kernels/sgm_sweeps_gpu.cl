R"CL(
// Aggregates costs along all lines of all families, in two launches. A lane holds RANGE /
// BUSY_LANES disparities of its line.
//
// Storing the outward path to add the return path to it would cost three passes over memory. So
// the outward sweep keeps only a checkpoint before each segment, and the return sweep works the
// segment out again from there while it goes through it backwards.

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
                    __local lane_mailbox* mailbox) {
  const lane_pairs old = *state;
  uint lowest = old.at[0];
  FOR_LANE (i, LANE_PAIRS - 1)
    lowest = small_pair_min(lowest, old.at[i + 1]);
  lowest = is_busy() ? small_pair_min(lowest, straddling(lowest, lowest)) : pair_of(255);

  lane_news news = exchange(mailbox, old.at[0], old.at[LANE_PAIRS - 1], lowest);
  if (my_lane() == 0)
    news.below = pair_of(255);
  if (my_lane() == BUSY_LANES - 1)
    news.above = pair_of(255);

  FOR_LANE (i, LANE_PAIRS) {
    const int first = i / 4 * 4, last = first + 3; // of the octet
    const uint before = i == 0 ? news.below : old.at[GREATER(i - 1, 0)];
    const uint after = i == LANE_PAIRS - 1 ? news.above : old.at[LESSER(i + 1, LANE_PAIRS - 1)];
    const uint below = i == first ? straddling(before, old.at[last]) : before;
    const uint above = i == last ? straddling(old.at[first], after) : after;
    const uint best = capped_pair_sum(below, p1.x, capped_pair_sum(above, p1.y, old.at[i]));
    state->at[i] = plus_costs(capped_pair_difference(best, news.lowest, pair_of(p2)), costs, i);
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

INLINE ulong checkpoint_of(line path, int segment) {
  return slot_of(path, segment) * CELL_PIECES + my_first_piece();
}

INLINE int last_column(grid cells, line path) {
  return segment_start(cells, path, path.segments - 1).x + (STEPS - 1) * path.dx;
}

__kernel GROUP_SIZE(SWEEP_ITEMS, 1) void sweep_outwards(
    __global const cost_piece* restrict costs, __global const uint2* restrict penalties, grid cells,
    path_params prm, int disparities, __global const uchar* from_above, __global uchar* to_below,
    __global sum_piece* restrict checkpoints) {
  __local lane_mailbox mailboxes[2];
  const line path = line_at(cells, my_line());
  const uint2 p1 = outward_p1(prm, path);
  lane_pairs state = load_border(from_above, path, segment_start(cells, path, 0).x - path.dx,
                                 cells.width, disparities);

  segment_inputs next = fetch_segment(cells, path, 0, costs, penalties);
  for (int segment = 0; segment < path.segments; ++segment) {
    const segment_inputs now = next;
    next = fetch_segment(cells, path, min(segment + 1, path.segments - 1), costs, penalties);
    store_bytes(checkpoints + checkpoint_of(path, segment), &state);
#pragma unroll
    for (int k = 0; k < STEPS; ++k)
      advance(&state, &now.costs[k], p1, penalty_at(now.penalties, k), &mailboxes[k % 2]);
  }
  store_bytes(checkpoints + checkpoint_of(path, path.segments), &state);
  store_border(to_below, path, last_column(cells, path), cells.width, disparities, &state);
}

// Only carries the paths that cross the strip from one border to the other, for strips that are
// matched before this one. The launch leaves out the lines along rows.
INLINE void relay(__global const cost_piece* restrict costs,
                  __global const uint2* restrict penalties, grid cells, path_params prm,
                  int disparities, __global const uchar* from, __global uchar* to, bool down,
                  __local lane_mailbox* mailboxes) {
  const line path = line_at(cells, 2 * cells.rows + my_line());
  const uint2 p1 = outward_p1(prm, path);
  const int top = segment_start(cells, path, 0).x, bottom = last_column(cells, path);
  const int last = path.segments - 1;
  lane_pairs state =
      load_border(from, path, down ? top - path.dx : bottom + path.dx, cells.width, disparities);
  uint entry_p2 = penalty_at(penalties[slot_of(path, path.segments)], 0);

  segment_inputs next = fetch_segment(cells, path, down ? 0 : last, costs, penalties);
  for (int done = 0; done <= last; ++done) {
    const segment_inputs now = next;
    const int ahead = min(done + 1, last);
    next = fetch_segment(cells, path, down ? ahead : last - ahead, costs, penalties);
#pragma unroll
    for (int k = 0; k < STEPS; ++k) {
      const int j = STEPS - 1 - k;
      if (down)
        advance(&state, &now.costs[k], p1, penalty_at(now.penalties, k), &mailboxes[k % 2]);
      else
        advance(&state, &now.costs[j], p1.yx, k == 0 ? entry_p2 : penalty_at(now.penalties, j + 1),
                &mailboxes[k % 2]);
    }
    entry_p2 = penalty_at(now.penalties, 0);
  }
  store_border(to, path, down ? bottom : top, cells.width, disparities, &state);
}

#define DEFINE_RELAY(name, down)                                                                   \
  __kernel GROUP_SIZE(SWEEP_ITEMS, 1) void name(__global const cost_piece* restrict costs,         \
                                                __global const uint2* restrict penalties,          \
                                                grid cells, path_params prm, int disparities,      \
                                                __global const uchar* from, __global uchar* to) {  \
    __local lane_mailbox mailboxes[2];                                                             \
    relay(costs, penalties, cells, prm, disparities, from, to, down, mailboxes);                   \
  }
DEFINE_RELAY(relay_down, true)
DEFINE_RELAY(relay_up, false)

// Writes one volume of sums for each family.
__kernel GROUP_SIZE(SWEEP_ITEMS, 1) void sweep_back(
    __global const cost_piece* restrict costs, __global const uint2* restrict penalties,
    __global const sum_piece* restrict checkpoints, grid cells, path_params prm, int disparities,
    __global const uchar* from_below, __global uchar* to_above, __global sum_piece* restrict sums) {
  __local lane_mailbox mailboxes[2];
  const int index = my_line();
  const line path = line_at(cells, index);
  const uint2 p1 = outward_p1(prm, path);
  const int stride = stride_of(cells, path);
  sums += path.family * volume_cells(cells) * CELL_PIECES;

  // Half a row goes on from where the other half ended.
  lane_pairs back = path.family == 0
                        ? unpacked(load_bytes(checkpoints + checkpoint_of(line_at(cells, index ^ 1),
                                                                          path.segments)))
                        : load_border(from_below, path, last_column(cells, path) + path.dx,
                                      cells.width, disparities);
  uint entry_p2 = penalty_at(penalties[slot_of(path, path.segments)], 0);

  segment_inputs next = fetch_segment(cells, path, path.segments - 1, costs, penalties);
  lane_bytes next_checkpoint = load_bytes(checkpoints + checkpoint_of(path, path.segments - 1));
  for (int segment = path.segments - 1; segment >= 0; --segment) {
    const segment_inputs now = next;
    lane_pairs out = unpacked(next_checkpoint);
    next = fetch_segment(cells, path, max(segment - 1, 0), costs, penalties);
    next_checkpoint = load_bytes(checkpoints + checkpoint_of(path, max(segment - 1, 0)));

    // The two paths start at opposite ends, so that each hides the other's latency. Until they
    // cross they leave their L for each other.
    lane_pairs left_behind[STEPS];
#pragma unroll
    for (int k = 0; k < STEPS; ++k) {
      const int j = STEPS - 1 - k;
      advance(&out, &now.costs[k], p1, penalty_at(now.penalties, k), &mailboxes[0]);
      advance(&back, &now.costs[j], p1.yx, k == 0 ? entry_p2 : penalty_at(now.penalties, j + 1),
              &mailboxes[1]);
      if (k < j) {
        left_behind[k] = out;
        left_behind[j] = back;
      } else {
        store_family_sum(sums + now.start + k * stride, &out, &left_behind[k]);
        store_family_sum(sums + now.start + j * stride, &back, &left_behind[j]);
      }
    }
    entry_p2 = penalty_at(now.penalties, 0);
  }
  store_border(to_above, path, segment_start(cells, path, 0).x, cells.width, disparities, &back);
}
)CL"
