R"CL(
// Semi-global matching for CPUs. A cell is a pixel's RANGE bytes, handled as whole vectors. A few
// long-running items share the work, each with scratch memory that stays in its cache.
//
// sweep_across_rows writes a volume of sums for each family but 0; sweep_along_rows adds family 0
// and picks the winners. Costs are worked out afresh for each family, which is faster than reading
// them from memory, unless a first pass has stored its feedback in them.

#define CELL_VECTORS (RANGE / WIDE)

typedef struct {
  __global const uchar* reference;
  __global const uchar* other;
  __global const uchar* stored; // a volume to read instead, or null
  int margin;
  int width;
  strip part;
  cost_rules rules;
  bytes padding[CELL_VECTORS]; // MAX_COST beyond the range, else 0
} cost_source;

INLINE void open_costs(cost_source* source, __global const uchar* reference,
                       __global const uchar* other, __global const uchar* stored, int margin,
                       int width, strip part, cost_rules rules) {
  source->reference = reference;
  source->other = other;
  source->stored = stored;
  source->margin = margin;
  source->width = width;
  source->part = part;
  source->rules = rules;
  for (int d = 0; d < RANGE; ++d)
    ((uchar*)source->padding)[d] = d < rules.disparities ? 0 : MAX_COST;
}

INLINE ulong cell_offset(int x, int y, int width) {
  return ((ulong)y * width + x) * RANGE;
}

// Writes the costs of a pixel of the strip to `cell`.
INLINE void find_costs(const cost_source* source, int x, int y, __global uchar* cell) {
  if (source->stored) {
    __global const uchar* stored = source->stored + cell_offset(x, y, source->width);
    FOR_VECTORS (v, CELL_VECTORS)
      AT(bytes, cell + v * WIDE) = AT(bytes, stored + v * WIDE);
    return;
  }
  const cost_rules rules = source->rules;
  const ulong pitch = source->width + 2 * source->margin;
  const ulong row = 4 * (source->part.first + y) * pitch + source->margin;
  const int column = matched_column(x, rules.min_disparity, source->width);
  __global const uchar* feature = source->reference + row + x;
  const bytes census[3] = {(bytes)feature[0], (bytes)feature[pitch], (bytes)feature[2 * pitch]};
  const uchar slope = feature[3 * pitch];
  // A masked pixel is matched against the margin, where there are no pixels.
  __global const uchar* candidates =
      source->other + row + (slope ? GREATER(-RANGE, LESSER(column, source->width)) : -RANGE);

  FOR_VECTORS (v, CELL_VECTORS) {
    const bytes a = AT(bytes, candidates) ^ census[0];
    const bytes b = AT(bytes, candidates + pitch) ^ census[1];
    const bytes c = AT(bytes, candidates + 2 * pitch) ^ census[2];
    // A full adder leaves two bytes to count instead of three.
    const bytes carries = count_bits((a & b) | (c & (a | b)));
    const bytes hamming = count_bits(a ^ b ^ c) + carries + carries;
    const bytes slopes = AT(bytes, candidates + 3 * pitch);
    const bytes cost = bytes_min(
        hamming + bytes_min(bytes_distance(slopes, (bytes)slope), (bytes)rules.gradient_limit),
        (bytes)MAX_COST);
    AT(bytes, cell + v * WIDE) =
        (slopes == (bytes)0 ? (bytes)rules.neutral : cost) | source->padding[v];
    candidates += WIDE;
  }
}

// A bundle reads a few cache lines of each row, which no CPU foresees.
INLINE void prefetch_bundle(const cost_source* source, int x, int y) {
  if (source->stored) {
    for (int i = 0; i < BUNDLE * RANGE; i += 64)
      PREFETCH(source->stored + cell_offset(x, y, source->width) + i);
    return;
  }
  const ulong pitch = source->width + 2 * source->margin;
  const int column = matched_column(x + BUNDLE, source->rules.min_disparity, source->width);
  for (int plane = 0; plane < 4; ++plane) {
    const ulong row = (4 * (source->part.first + y) + plane) * pitch + source->margin;
    PREFETCH(source->reference + row + x + BUNDLE / 2);
    FOR_VECTORS (line, RANGE / 64 + 1)
      PREFETCH(source->other + row + column + line * 64);
  }
}

// P1 for coming from the disparity below and from the one above. A step reads one byte beyond
// either end of a cell; a P1 of 255 there makes it harmless.
typedef struct {
  bytes from_below, from_below_at_start;
  bytes from_above, from_above_at_end;
} step_penalties;

INLINE step_penalties step_penalties_of(int from_below, int from_above) {
  step_penalties p1 = {(bytes)from_below, (bytes)from_below, (bytes)from_above, (bytes)from_above};
  ((uchar*)&p1.from_below_at_start)[0] = 255;
  ((uchar*)&p1.from_above_at_end)[WIDE - 1] = 255;
  return p1;
}

// Writes L for the cell after `old`, whose lowest is given, and returns the new lowest.
INLINE uchar advance(__global const uchar* old, uchar lowest, __global const uchar* cost,
                     const step_penalties* p1, uchar p2, __global uchar* state) {
  bytes lowest_now = (bytes)255;
  FOR_VECTORS (v, CELL_VECTORS) {
    const int d = v * WIDE;
    const bytes below =
        saturated_sum(AT(bytes, old + d - 1), d == 0 ? p1->from_below_at_start : p1->from_below);
    const bytes above = saturated_sum(AT(bytes, old + d + 1),
                                      d == RANGE - WIDE ? p1->from_above_at_end : p1->from_above);
    const bytes best = bytes_min(AT(bytes, old + d), bytes_min(below, above));
    const bytes now = bytes_min(best - (bytes)lowest, (bytes)p2) + AT(bytes, cost + d);
    AT(bytes, state + d) = now;
    lowest_now = bytes_min(lowest_now, now);
  }
  return LOWEST_BYTE(lowest_now);
}

INLINE void tabulate_p2(path_rules rules, uchar* by_contrast) {
  for (int contrast = 0; contrast < 256; ++contrast)
    by_contrast[contrast] = jump_penalty(rules, contrast, 0);
}

INLINE uchar p2_between(const uchar* by_contrast, int a, int b) {
  return by_contrast[LESSER(GREATER(a - b, b - a), 255)];
}

// The column of a line at row y. Diagonals wrap round the image, and start afresh where they do.
INLINE int column_of(int line, int slant, int y, int width) {
  const int x = (line + slant * y) % width;
  return x < 0 ? x + width : x;
}

// Copies a row of cells, one for each line of a bundle, from a border and notes their lowest.
// `first` is the first line's column; cells beyond the image are never used.
INLINE void load_border(__global const uchar* border, int family, int first, int lines, int width,
                        int disparities, __global uchar* cells, uchar* lowest) {
  for (int i = 0; i < lines; ++i) {
    __global const uchar* from =
        border + border_index(family, (first + i) % width, width, disparities);
    lowest[i] = 255;
    for (int d = 0; d < RANGE; ++d) {
      cells[i * RANGE + d] = d < disparities ? from[d] : 255;
      lowest[i] = LESSER(lowest[i], cells[i * RANGE + d]);
    }
  }
}

INLINE void store_border(__global uchar* border, int family, int first, int lines, int width,
                         int disparities, __global const uchar* cells) {
  for (int i = 0; i < lines; ++i)
    for (int d = 0; d < disparities; ++d)
      border[border_index(family, (first + i) % width, width, disparities) + d] =
          cells[i * RANGE + d];
}

// P2 into pixel (x, y) of the strip from the pixel (dx, dy) away, or 0 if the path starts here.
INLINE uchar p2_from(const uchar* by_contrast, __global const ushort* row, long pitch, int x,
                     int dx, int dy, int width, bool has_row) {
  return has_row && x + dx >= 0 && x + dx < width
             ? p2_between(by_contrast, row[x], row[x + dx + dy * pitch])
             : 0;
}

#define BUNDLE_BYTES (BUNDLE * RANGE)

// A task is a bundle of neighbouring lines of one family, swept down and then up. Scratch memory,
// in rows of a bundle: a spare row, the downward L of the row above and of each row, two rows of
// upward L, and the costs of each row.
__kernel GROUP_SIZE(1, 1) void sweep_across_rows(
    __global const uchar* reference, __global const uchar* other, __global const uchar* stored,
    int margin, IMAGE(const ushort, guide), int width, strip part, int families, cost_rules costs,
    path_rules paths, __global uint* next_task, __global uchar* scratch, ulong scratch_bytes,
    __global uchar* sums, __global const uchar* from_above, __global uchar* to_below,
    __global const uchar* from_below, __global uchar* to_above) {
  cost_source source;
  open_costs(&source, reference, other, stored, margin, width, part, costs);
  uchar p2[256];
  tabulate_p2(paths, p2);
  const step_penalties p1_down = step_penalties_of(paths.p1_nearer_below, paths.p1_across_rows);
  const step_penalties p1_up = step_penalties_of(paths.p1_across_rows, paths.p1_nearer_below);

  __global uchar* down = scratch + get_global_id(0) * scratch_bytes + 2 * BUNDLE_BYTES;
  __global uchar* up = down + (ulong)part.rows * BUNDLE_BYTES;
  __global uchar* cost_rows = up + 2 * BUNDLE_BYTES;
  const int bundles = (width + BUNDLE - 1) / BUNDLE;

  for (int task; (task = atomic_inc(next_task)) < (families - 1) * bundles;) {
    const int family = 1 + task / bundles;
    const int slant = slant_of(family);
    const int first_line = task % bundles * BUNDLE;
    const int lines = LESSER(BUNDLE, width - first_line);
    uchar lowest[BUNDLE] = {0};

    if (from_above)
      load_border(from_above, family, column_of(first_line, slant, -1, width), lines, width,
                  costs.disparities, down - BUNDLE_BYTES, lowest);
    for (int y = 0; y < part.rows; ++y) {
      __global const ushort* guide_row = ROW(guide, part.first + y);
      int x = column_of(first_line, slant, y, width);
      prefetch_bundle(&source, x, y + 2);
      PREFETCH(guide_row + 2 * guide_pitch + x);
      for (int i = 0; i < lines; ++i, x = x + 1 < width ? x + 1 : 0) {
        const ulong cell = (ulong)y * BUNDLE_BYTES + i * RANGE;
        find_costs(&source, x, y, cost_rows + cell);
        const uchar jump =
            p2_from(p2, guide_row, guide_pitch, x, -slant, -1, width, y > 0 || from_above);
        lowest[i] = advance(down + cell - BUNDLE_BYTES, lowest[i], cost_rows + cell, &p1_down, jump,
                            down + cell);
      }
    }
    if (to_below)
      store_border(to_below, family, column_of(first_line, slant, part.rows - 1, width), lines,
                   width, costs.disparities, down + (ulong)(part.rows - 1) * BUNDLE_BYTES);

    if (from_below)
      load_border(from_below, family, column_of(first_line, slant, part.rows, width), lines, width,
                  costs.disparities, up + part.rows % 2 * BUNDLE_BYTES, lowest);
    __global uchar* volume = sums + cell_offset(0, (family - 1) * part.rows, width);
    for (int y = part.rows - 1; y >= 0; --y) {
      __global const ushort* guide_row = ROW(guide, part.first + y);
      int x = column_of(first_line, slant, y, width);
      for (int i = 0; i < lines; ++i, x = x + 1 < width ? x + 1 : 0) {
        const ulong cell = (ulong)y * BUNDLE_BYTES + i * RANGE;
        __global uchar* state = up + y % 2 * BUNDLE_BYTES + i * RANGE;
        const uchar jump = p2_from(p2, guide_row, guide_pitch, x, slant, 1, width,
                                   y < part.rows - 1 || from_below);
        lowest[i] = advance(up + (y + 1) % 2 * BUNDLE_BYTES + i * RANGE, lowest[i],
                            cost_rows + cell, &p1_up, jump, state);
        FOR_VECTORS (v, CELL_VECTORS)
          stream_bytes(
              volume + cell_offset(x, y, width) + v * WIDE,
              saturated_sum(AT(bytes, state + v * WIDE), AT(bytes, down + cell + v * WIDE)));
      }
    }
    if (to_above)
      store_border(to_above, family, first_line, lines, width, costs.disparities, up);
  }
  finish_streaming();
}

// Only carries the paths that go `dy` rows a step from one border to the other, for strips that are
// matched before this one. Scratch memory, in rows of a bundle: a spare row, two of L, and costs.
__kernel GROUP_SIZE(1, 1) void relay_across_rows(
    __global const uchar* reference, __global const uchar* other, __global const uchar* stored,
    int margin, IMAGE(const ushort, guide), int width, strip part, int families, cost_rules costs,
    path_rules paths, __global uint* next_task, __global uchar* scratch, ulong scratch_bytes,
    int dy, __global const uchar* from, __global uchar* to) {
  cost_source source;
  open_costs(&source, reference, other, stored, margin, width, part, costs);
  uchar p2[256];
  tabulate_p2(paths, p2);
  const step_penalties p1 = dy > 0 ? step_penalties_of(paths.p1_nearer_below, paths.p1_across_rows)
                                   : step_penalties_of(paths.p1_across_rows, paths.p1_nearer_below);
  __global uchar* states = scratch + get_global_id(0) * scratch_bytes + BUNDLE_BYTES;
  __global uchar* cost = states + 3 * BUNDLE_BYTES;
  const int bundles = (width + BUNDLE - 1) / BUNDLE;

  for (int task; (task = atomic_inc(next_task)) < (families - 1) * bundles;) {
    const int family = 1 + task / bundles;
    const int slant = slant_of(family);
    const int first_line = task % bundles * BUNDLE;
    const int lines = LESSER(BUNDLE, width - first_line);
    uchar lowest[BUNDLE] = {0};
    int y = dy > 0 ? -1 : part.rows;

    if (from)
      load_border(from, family, column_of(first_line, slant, y, width), lines, width,
                  costs.disparities, states, lowest);
    for (int step = 0; step < part.rows; ++step) {
      y += dy;
      int x = column_of(first_line, slant, y, width);
      prefetch_bundle(&source, x, y + 2 * dy);
      for (int i = 0; i < lines; ++i, x = x + 1 < width ? x + 1 : 0) {
        find_costs(&source, x, y, cost);
        const uchar jump = p2_from(p2, ROW(guide, part.first + y), guide_pitch, x, -slant * dy, -dy,
                                   width, step > 0 || from);
        lowest[i] = advance(states + step % 2 * BUNDLE_BYTES + i * RANGE, lowest[i], cost, &p1,
                            jump, states + (step + 1) % 2 * BUNDLE_BYTES + i * RANGE);
      }
    }
    store_border(to, family, column_of(first_line, slant, y, width), lines, width,
                 costs.disparities, states + part.rows % 2 * BUNDLE_BYTES);
  }
}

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
    int margin, IMAGE(const ushort, guide), int width, strip part, int families, cost_rules costs,
    path_rules paths, __global uint* next_task, __global uchar* scratch, ulong scratch_bytes,
    __global const uchar* sums, judging rules, IMAGE(uint, verdicts), IMAGE(uint, other_view),
    __global uchar* fed_back) {
  cost_source source;
  open_costs(&source, reference, other, stored, margin, width, part, costs);
  uchar p2[256];
  tabulate_p2(paths, p2);
  const step_penalties p1 = step_penalties_of(paths.p1_along_rows, paths.p1_along_rows);
  words padding[SUM_VECTORS];
  mark_padding(padding, rules.disparities);
  batch_of_sums batches[ROWS_TOGETHER];
  const ulong volume_bytes = cell_offset(0, part.rows, width);
  scratch += get_global_id(0) * scratch_bytes;
#define FOR_ROWS(r) _Pragma("unroll") for (int r = 0; r < ROWS_TOGETHER; ++r)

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
        if (other_view)
          offer_matches(row->matches, width - 1 - x, totals);
      }
      if (x % BATCH != 0)
        continue;
      const int pixels = LESSER(BATCH, width - x);
      FOR_ROWS (r) {
        judge_batch(&batches[r], pixels, rules, ROW(verdicts, part.first + rows[r].y) + x);
        if (fed_back)
          feed_back(&batches[r], pixels, rows[r].costs + x * RANGE,
                    fed_back + cell_offset(x, rows[r].y, width));
      }
    }

    if (other_view)
      FOR_ROWS (r)
        end_row(rows[r].matches, width, costs.min_disparity, rules.disparities,
                ROW(other_view, part.first + rows[r].y));
  }
}
)CL"
