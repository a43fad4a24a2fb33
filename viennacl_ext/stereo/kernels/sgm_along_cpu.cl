R"CL(
// The paths along rows, for CPUs. They are added to the other families' sums, and the winners are
// picked on the way. Items share the tasks as in sgm_across_cpu.cl.

INLINE void add_family(words* low, words* high, __global const uchar* sums) {
  // Pixels are taken from right to left.
  PREFETCH(sums - 2048);
  *low += WIDENED(AT(half_bytes, sums));
  *high += WIDENED(AT(half_bytes, sums + WORDS));
}

// Adds the two paths along the row to the other families' sums.
INLINE void total_cell(__global const uchar* leftwards, __global const uchar* rightwards,
                       __global const uchar* sums, ulong volume_bytes, int families,
                       const words* padding, words* totals) {
  FOR_VECTORS (v, CELL_VECTORS) {
    const int d = v * WIDE;
    const bytes along_row = saturated_sum(AT(bytes, leftwards + d), AT(bytes, rightwards + d));
    words low = WIDENED(along_row.lo), high = WIDENED(along_row.hi);
    add_family(&low, &high, sums + d);
    if (families > 2) {
      add_family(&low, &high, sums + volume_bytes + d);
      add_family(&low, &high, sums + 2 * volume_bytes + d);
    }
    totals[2 * v] = low | padding[2 * v];
    totals[2 * v + 1] = high | padding[2 * v + 1];
  }
}

INLINE void feed_back(const batch_of_sums* batch, int pixels, __global const uchar* costs,
                      __global uchar* fed_back) {
  for (int i = 0; i < pixels; ++i)
    FOR_VECTORS (v, SUM_VECTORS) {
      const words loss = batch->sums[i][v] - (words)batch->best[i];
      const words cost = WIDENED(AT(half_bytes, costs + i * RANGE + v * WORDS));
      AT(half_bytes, fed_back + i * RANGE + v * WORDS) =
          NARROWED(words_min(cost + FEEDBACK(words, loss), (words)MAX_COST));
    }
}

// A row being swept. Its scratch memory, in cells: two spare, the rightward L of each pixel, two of
// leftward L, the costs of each pixel; then the other view's row.
typedef struct {
  int y;
  uchar lowest;
  __global const ushort* guide;
  __global uchar* rightwards;
  __global uchar* leftwards;
  __global uchar* costs;
  other_row matches;
} row_sweep;

INLINE row_sweep open_row(int y, __global const ushort* guide, __global uchar* scratch, int width) {
  __global uchar* rightwards = scratch + 2 * RANGE;
  __global uchar* leftwards = rightwards + (ulong)width * RANGE;
  __global uchar* costs = leftwards + 2 * RANGE;
  const row_sweep row = {y,
                         0,
                         guide,
                         rightwards,
                         leftwards,
                         costs,
                         begin_row((__global ushort*)(costs + (ulong)width * RANGE), width)};
  return row;
}

// A task is ROWS_TOGETHER rows, because each step along one must wait for the step before. With
// `fed_back`, the costs plus feedback are written there.
__kernel GROUP_SIZE(1, 1) void sweep_along_rows(
    __global const uchar* reference, __global const uchar* other, __global const uchar* stored,
    int margin, IMAGE(const ushort, guide), int width, strip part, int families, cost_params costs,
    path_params paths, __global uint* next_task, __global uchar* scratch, ulong scratch_bytes,
    __global const uchar* sums, wta_params prm, IMAGE(uint, winners), IMAGE(uint, other_view),
    __global uchar* fed_back) {
  cost_source source;
  open_costs(&source, reference, other, stored, margin, width, part, costs);
  uchar p2[256];
  tabulate_p2(paths, p2);
  const step_penalties p1 = step_penalties_of(paths.p1_along_rows, paths.p1_along_rows);
  words padding[SUM_VECTORS];
  mark_padding(padding, prm.disparities);
  batch_of_sums batches[ROWS_TOGETHER];
  const ulong volume_bytes = cell_offset(0, part.rows, width);
  scratch += get_global_id(0) * scratch_bytes;
#define FOR_ROWS(r) FOR_UP_TO (r, ROWS_TOGETHER)
  FOR_ROWS (r)
    open_batch(&batches[r]);

  for (int top; (top = ROWS_TOGETHER * atomic_inc(next_task)) < part.rows;) {
    row_sweep rows[ROWS_TOGETHER];
    FOR_ROWS (r) {
      const int y = LESSER(top + r, part.rows - 1); // the last row may be done twice
      rows[r] = open_row(y, ROW(guide, part.first + y),
                         scratch + r * (scratch_bytes / ROWS_TOGETHER), width);
    }

    for (long x = 0; x < width; ++x)
      FOR_ROWS (r) {
        row_sweep* row = &rows[r];
        find_costs(&source, x, row->y, row->costs + x * RANGE);
        row->lowest =
            advance(row->rightwards + (x - 1) * RANGE, row->lowest, row->costs + x * RANGE, &p1,
                    p2_from(p2, row->guide, 0, x, -1, 0, width, true), row->rightwards + x * RANGE);
      }

    for (long x = width - 1; x >= 0; --x) {
      FOR_ROWS (r) {
        row_sweep* row = &rows[r];
        __global uchar* state = row->leftwards + (x & 1) * RANGE;
        row->lowest =
            advance(row->leftwards + (~x & 1) * RANGE, row->lowest, row->costs + x * RANGE, &p1,
                    p2_from(p2, row->guide, 0, x, 1, 0, width, true), state);
        words* totals = batches[r].sums[x & (BATCH - 1)];
        total_cell(state, row->rightwards + x * RANGE, sums + cell_offset(x, row->y, width),
                   volume_bytes, families, padding, totals);
      }
      if (x % BATCH != 0)
        continue;
      const int pixels = LESSER(BATCH, width - x);
      FOR_ROWS (r) {
        if (other_view)
          offer_matches(rows[r].matches, width - x - pixels, &batches[r], pixels);
        pick_batch_winners(&batches[r], pixels, prm, ROW(winners, part.first + rows[r].y) + x);
        if (fed_back)
          feed_back(&batches[r], pixels, rows[r].costs + x * RANGE,
                    fed_back + cell_offset(x, rows[r].y, width));
      }
    }

    if (other_view)
      FOR_ROWS (r)
        end_row(rows[r].matches, width, costs.min_disparity, prm.disparities,
                ROW(other_view, part.first + rows[r].y));
  }
}
)CL"
