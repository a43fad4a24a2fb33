R"CL(
// Fills the holes of each row from the matches at their ends. A work-group of ITEMS takes a
// row, and an item a stretch of it.

#define SLOPE_ONE 16 // slopes count sixteenths of a disparity step

// The slope of the surface that starts at `anchor` and runs in `direction`, by least squares; 0 if
// too little of it is seen.
INLINE int slope_beyond(__global const ushort* row, int anchor, int direction, int width) {
  const int length = 24, widest_step = 3 * SIXTEENTHS / 2, steepest = 2 * SLOPE_ONE;
  int count = 0, sum_i = 0, sum_v = 0, sum_ii = 0, sum_iv = 0, previous = 0;
  for (int i = 0, x = anchor; i < length && x >= 0 && x < width; ++i, x += direction) {
    if (row[x] == UNKNOWN)
      continue;
    const int v = row[x] - row[anchor];
    if (v - previous > widest_step || previous - v > widest_step)
      break;
    previous = v;
    ++count;
    sum_i += i;
    sum_v += v;
    sum_ii += i * i;
    sum_iv += i * v;
  }
  if (count < length / 2)
    return 0;
  const int slope = SLOPE_ONE * (count * sum_iv - sum_i * sum_v) / (count * sum_ii - sum_i * sum_i);
  return GREATER(-steepest, LESSER(slope, steepest));
}

// Fills columns from..to-1 of the hole between the matches at `before` and `after`; -1 is none.
INLINE void fill_hole(__global const ushort* row, __global const ushort* unchecked, int before,
                      int after, int from, int to, int width, int highest, __global ushort* dense) {
  if (before < 0 && after < 0) {
    for (int x = from; x < to; ++x)
      dense[x] = unchecked[x];
  } else if (before < 0 || after < 0) {
    // At a border, which one camera does not see, the last surface goes on.
    const int anchor = GREATER(before, after);
    const int direction = before < 0 ? 1 : -1;
    const int slope = slope_beyond(row, anchor, direction, width);
    for (int x = from; x < to; ++x) {
      const int value = row[anchor] + slope * (x - anchor) * direction / SLOPE_ONE;
      dense[x] = GREATER(0, LESSER(value, highest));
    }
  } else {
    const int rise = row[after] - row[before];
    const int length = after - before;
    // An occlusion is as wide as its step, so a much wider hole lies within one surface.
    const bool one_surface = 5 * GREATER(rise, -rise) < 2 * SIXTEENTHS * (length - 1);
    for (int x = from; x < to; ++x)
      if (one_surface)
        dense[x] = row[before] + rise * (x - before) / length;
      else // a nearer surface on the right hides the background; one on the left hides nothing
        dense[x] = rise > 0 || 2 * x < before + after ? row[before] : row[after];
  }
}

// A row with no match at all keeps its `unchecked` values.
__kernel GROUP_SIZE(ITEMS, 1) void fill_rows(IMAGE(const ushort, checked),
                                             IMAGE(const ushort, unchecked), int width, int highest,
                                             IMAGE(ushort, dense)) {
  __local int first_match[ITEMS], last_match[ITEMS];
  const int item = get_local_id(0);
  const int y = get_group_id(1);
  __global const ushort* row = ROW(checked, y);
  const int stretch = (width + ITEMS - 1) / ITEMS;
  const int begin = LESSER(item * stretch, width);
  const int end = LESSER(begin + stretch, width);

  int first = begin, last = end - 1;
  while (first < end && row[first] == UNKNOWN)
    ++first;
  while (last > first && row[last] == UNKNOWN)
    --last;
  first_match[item] = first < end ? first : -1;
  last_match[item] = first < end ? last : -1;
  barrier(CLK_LOCAL_MEM_FENCE);

  int before = -1, beyond = -1;
  for (int i = item - 1; i >= 0 && before < 0; --i)
    before = last_match[i];
  for (int i = item + 1; i < ITEMS && beyond < 0; ++i)
    beyond = first_match[i];

  for (int x = begin; x < end;) {
    if (row[x] != UNKNOWN) {
      ROW(dense, y)[x] = row[x];
      before = x++;
      continue;
    }
    const int from = x;
    while (x < end && row[x] == UNKNOWN)
      ++x;
    fill_hole(row, ROW(unchecked, y), before, x < end ? x : beyond, from, x, width, highest,
              ROW(dense, y));
  }
}
)CL"
