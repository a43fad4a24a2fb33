R"CL(
// Finds matches on repeating patterns that may be a period off. Within the pattern such a match
// fits as well as the right one, and paths keep whichever they met first. Only a flaw in the
// pattern, or its ends, can tell. So a match stands if, somewhere along its run of cells, each of
// the two rivals a period away fails where the match itself fits.

#define TILE_WIDTH (TILE_COLUMNS * CELL)
#define TILE_HEIGHT (TILE_ROWS * CELL)
#define SHORTEST_PERIOD 3
// How low a dip must go, in per cent of the highest difference before it.
#define SHALLOW_PERCENT 60
#define DEEP_PERCENT 27

// `differences` compares a tile with the image 1, 2, … pixels to its right, up to `longest` + 1.
// They rise and, if it repeats, fall again; no rise counts beyond `unrelated`. A period
// between whole pixels makes a shallow dip, and only one of its multiples a deep one.
INLINE int period_of(__local const ushort* differences, int longest, int unrelated) {
  int highest = 0, period = 0;
  bool repeats = false;
  for (int shift = 1; shift <= longest; ++shift) {
    const int here = differences[shift - 1];
    highest = LESSER(GREATER(highest, here), unrelated);
    if (100 * here < SHALLOW_PERCENT * highest && shift >= SHORTEST_PERIOD &&
        here <= differences[shift - 2] && here <= differences[shift]) {
      period = period ? period : shift;
      repeats |= 100 * here < DEEP_PERCENT * highest;
    }
  }
  return repeats ? period : 0;
}

#define SHIFTS_EACH (SHIFTS / PERIOD_ITEMS)

// The period, up to `longest`, with which each tile of the left image repeats along its rows; or 0.
// A work-group takes a tile, of which one row in each cell is enough, and an item some shifts.
__kernel GROUP_SIZE(PERIOD_ITEMS, 1) void find_periods(IMAGE(const ushort, left), cell_grid grid,
                                                       int longest, IMAGE(uchar, periods)) {
  __local short gradients[TILE_ROWS][TILE_WIDTH + SHIFTS];
  __local ushort differences[SHIFTS];
  __local int may_dip;
  const int item = get_local_id(0);
  const int x = get_group_id(0) * TILE_WIDTH, y = get_group_id(1) * TILE_HEIGHT - grid.phase;
  if (item == 0)
    may_dip = 0;
  for (int j = 0; j < TILE_ROWS; ++j) {
    __global const ushort* row = CLAMPED_ROW(left, y + j * CELL + CELL / 2, grid.height);
    // A quarter of each, so that their sums fit 16 bits.
    SCALAR_LOOP
    for (int i = item; i < TILE_WIDTH + SHIFTS; i += PERIOD_ITEMS) {
      const int before = clamped_index(x + i - 1, grid.width),
                after = clamped_index(x + i + 1, grid.width);
      gradients[j][i] = gradient_between(row[before], row[after]) / 4;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  ushort sums[SHIFTS_EACH] = {0};
  int contrast = 0;
  for (int j = 0; j < TILE_ROWS; ++j) {
    __local const short* others = gradients[j] + 1 + item * SHIFTS_EACH;
#if SPAN == 1
#pragma unroll
#endif
    for (int i = 0; i < TILE_WIDTH; ++i) {
      const short own = gradients[j][i];
      contrast += MAGNITUDE(own);
      for (int k = 0; k < SHIFTS_EACH; ++k)
        sums[k] += (ushort)(GREATER(own, others[i + k]) - LESSER(own, others[i + k]));
    }
  }
  // About what a copy of the tile's texture would differ by anywhere else.
  const int unrelated = 3 * contrast / 2;
  for (int k = 0; k < SHIFTS_EACH; ++k) {
    const int shift = 1 + item * SHIFTS_EACH + k;
    differences[shift - 1] = sums[k];
    if (shift >= SHORTEST_PERIOD && 100 * sums[k] < DEEP_PERCENT * unrelated)
      atomic_or(&may_dip, 1);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  __global uchar* out = ROW(periods, get_group_id(1)) + get_group_id(0);
  if (item == 0)
    *out = may_dip ? period_of(differences, LESSER(longest, grid.width - x - TILE_WIDTH), unrelated)
                   : 0;
}

// Of a cell's tile or, as that may hold the pattern's end, of a tile next to it. Tiles look to
// their right, so the end of a long period is known only further left.
INLINE int period_near(IMAGE(const uchar, periods), cell_grid grid, int x, int y) {
  const int columns = (grid.columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
  const int rows = (grid.rows + TILE_ROWS - 1) / TILE_ROWS;
  int period = 0;
#pragma unroll
  for (int i = 0; i < 9; ++i) {
    const int other = CLAMPED_ROW(periods, y / TILE_ROWS + outwards(i / 3),
                                  rows)[clamped_index(x / TILE_COLUMNS + outwards(i % 3), columns)];
    period = period ? period : other;
  }
#pragma unroll
  for (int back = 2; back <= SHIFTS / TILE_WIDTH; ++back) {
    const int other = ROW(periods, y / TILE_ROWS)[GREATER(x / TILE_COLUMNS - back, 0)];
    period = period == 0 && other > (back - 1) * TILE_WIDTH ? other : period;
  }
  return period;
}

// A cell's link in its run is 0 away from patterns, and else its disparity with these flags.
#define ON_PATTERN (1 << 16)
#define FITS (1 << 17)
#define FARTHER_FAILS (1 << 18)
#define NEARER_FAILS (1 << 19)
#define BOTH_FAIL (FARTHER_FAILS | NEARER_FAILS)

// Whether the gradients of two cells are alike, or both within the noise.
INLINE bool fits(const cell_levels* left, const cell_levels* right) {
  const int worst_percent = 60, noise = 25 * GRADIENT_ONE / 2;
  int difference = 0, contrast = 0;
#pragma unroll
  for (int i = 0; i < CELL_PIXELS; ++i) {
    const int a = gradient_of(left, i), b = gradient_of(right, i);
    difference += MAGNITUDE(a - b);
    contrast += MAGNITUDE(a) + MAGNITUDE(b);
  }
  return 100 * (difference - noise) <= worst_percent * contrast;
}

// How far the left levels lie outside those of the right pixels and their neighbours. As in
// Birchfield and Tomasi's measure, it does not matter that disparities and periods are rounded.
INLINE int misfit(const cell_levels* left, const cell_levels* right) {
  int sum = 0;
#pragma unroll
  for (int i = 0; i < CELL_PIXELS; ++i) {
    const int level = left->at[i / CELL][i % CELL + 1];
    const int* three = right->at[i / CELL] + i % CELL;
    const int lowest = LESSER(LESSER(three[0], three[1]), three[2]);
    const int highest = GREATER(GREATER(three[0], three[1]), three[2]);
    sum += GREATER(level, highest) - highest + lowest - LESSER(level, lowest);
  }
  return sum;
}

// A rival outside the `possible` disparities fails at once, and one beyond the right image's edge
// never.
INLINE bool rival_fails(const cell_levels* left, IMAGE(const ushort, right), cell_grid grid, int x,
                        int y, int rival, int2 possible, int own_misfit) {
  const int least_factor = 3, noise = 3 * GREY_LEVEL / 2 * CELL_PIXELS;
  if (rival + 1 < possible.x || rival - 1 > possible.y)
    return true;
  if (x - rival < 0 || x - rival + CELL > grid.width)
    return false;
  cell_levels matched;
  load_matched(PASS_IMAGE(right), grid, x, y, rival, &matched);
  return misfit(left, &matched) > least_factor * own_misfit + noise;
}

// A run goes on through cells that fit, with nearly the same disparity. Its last cell may lie
// across an edge, where any disparity can fail, and so speaks only for itself.
INLINE bool may_be_a_period_off(__global const uint* links, int columns, int x) {
  const int widest_step = 3 * SIXTEENTHS / 2, farthest = 256;
  uint failures = links[x];
  for (int step = -1; step <= 1 && (links[x] & FITS); step += 2)
    for (int u = x + step; (failures & BOTH_FAIL) != BOTH_FAIL; u += step) {
      if (u < 0 || u >= columns || MAGNITUDE(u - x) > farthest || !(links[u] & FITS) ||
          MAGNITUDE((ushort)links[u] - (ushort)links[u - step]) > widest_step)
        break;
      if (u + step >= 0 && u + step < columns && (links[u + step] & FITS))
        failures |= links[u];
    }
  return (links[x] & ON_PATTERN) && (failures & BOTH_FAIL) != BOTH_FAIL;
}
)CL"
