R"CL(
// Rejects the matches that the images do not bear out: in plain areas, and on repeating patterns.
// An item takes a cell.

// Matches each cell at the `unchecked` disparity of its middle. `evidence` gets its mean intensity
// and correlation if it is smooth, and `links` its disparity and the tests of its rivals if it lies
// on a pattern. Without `periods` there are no patterns. `possible` holds the lowest and highest
// disparity that the scene can have.
__kernel void measure_cells(IMAGE(const ushort, left), IMAGE(const ushort, right),
                            IMAGE(const ushort, guide), IMAGE(const ushort, unchecked),
                            IMAGE(const ushort, checked), IMAGE(const uchar, periods),
                            cell_grid grid, int min_disparity, int2 possible,
                            OUTPUT_IMAGE(ushort, evidence), OUTPUT_IMAGE(uint, links)) {
  FOR_MY_PIXELS (grid.columns, grid.rows) {
    const int u = x * CELL, v = y * CELL - grid.phase,
              middle = clamped_index(u + CELL / 2, grid.width);
    const int found = CLAMPED_ROW(unchecked, v + CELL / 2, grid.height)[middle];
    const bool is_checked = CLAMPED_ROW(checked, v + CELL / 2, grid.height)[middle] != UNKNOWN;
    const int disparity = min_disparity + whole_pixels(found);
    cell_levels own, matched;
    load_cell(PASS_IMAGE(left), grid, u, v, 1, &own);
    load_matched(PASS_IMAGE(right), grid, u, v, disparity, &matched);
    int intensities = 0;
#pragma unroll
    for (int i = 0; i < CELL_PIXELS; ++i)
      intensities +=
          CLAMPED_ROW(guide, v + i / CELL, grid.height)[clamped_index(u + i % CELL, grid.width)];
    ROW(evidence, y)[x] = evidence_of(&own, &matched, intensities, is_checked);

    const int period = periods ? period_near(PASS_IMAGE(periods), grid, x, y) : 0;
    uint link = 0;
    if (period != 0) {
      const int own_misfit = misfit(&own, &matched);
      link = found | ON_PATTERN | (is_checked && fits(&own, &matched) ? FITS : 0);
      for (int step = -1; step <= 1; step += 2)
        if (rival_fails(&own, PASS_IMAGE(right), grid, u, v, disparity + step * period, possible,
                        own_misfit))
          link |= step < 0 ? FARTHER_FAILS : NEARER_FAILS;
    }
    ROW(links, y)[x] = link;
  }
}

// A cell's class is its evidence, a mean intensity and a correlation, with these flags above it.
#define PLAIN (1 << 16)
#define REPEATS (1 << 17)

__kernel void classify_cells(IMAGE(const ushort, evidence), IMAGE(const uint, links),
                             cell_grid grid, int reject_plain, int noise_correlation,
                             OUTPUT_IMAGE(uint, classes)) {
  FOR_MY_PIXELS (grid.columns, grid.rows) {
    const bool plain =
        reject_plain && is_plain(PASS_IMAGE(evidence), grid, x, y, noise_correlation);
    const bool repeats = may_be_a_period_off(ROW(links, y), grid.columns, x);
    ROW(classes, y)[x] = ROW(evidence, y)[x] | (plain ? PLAIN : 0) | (repeats ? REPEATS : 0);
  }
}

// A plain area also takes the pixels like it from the cells round it, and so ends at its true edge.
__kernel void reject_ambiguous(IMAGE(const uint, classes), IMAGE(const ushort, guide),
                               cell_grid grid, OUTPUT_IMAGE(ushort, checked)) {
  FOR_MY_PIXELS (grid.columns, grid.rows) {
    uint around[9], any = 0;
#pragma unroll
    for (int i = 0; i < 9; ++i) {
      around[i] = CLAMPED_ROW(classes, y + i / 3 - 1,
                              grid.rows)[clamped_index(x + i % 3 - 1, grid.columns)];
      any |= around[i];
    }
    const bool whole_cell = (around[4] & (PLAIN | REPEATS)) != 0;
    if (!whole_cell && !(any & PLAIN))
      continue;
    const int top = y * CELL - grid.phase;
    for (int v = GREATER(top, 0); v < LESSER(top + CELL, grid.height); ++v)
      for (int u = x * CELL; u < LESSER(x * CELL + CELL, grid.width); ++u) {
        bool rejected = whole_cell;
#pragma unroll
        for (int i = 0; i < 9; ++i)
          rejected |= ((around[i] & PLAIN) != 0) & continues_plain(ROW(guide, v)[u], around[i]);
        if (rejected)
          ROW(checked, v)[u] = UNKNOWN;
      }
  }
}
)CL"
