R"CL(
// One step of a path on a CPU, from a cell to the next, and its penalties.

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

INLINE void tabulate_p2(path_params prm, uchar* by_contrast) {
  for (int contrast = 0; contrast < 256; ++contrast)
    by_contrast[contrast] = jump_penalty(prm, contrast, 0);
}

INLINE uchar p2_between(const uchar* by_contrast, int a, int b) {
  return by_contrast[LESSER(GREATER(a - b, b - a), 255)];
}

// P2 into pixel (x, y) of the strip from the pixel (dx, dy) away, or 0 if the path starts here.
INLINE uchar p2_from(const uchar* by_contrast, __global const ushort* row, long pitch, int x,
                     int dx, int dy, int width, bool has_row) {
  return has_row && x + dx >= 0 && x + dx < width
             ? p2_between(by_contrast, row[x], row[x + dx + dy * pitch])
             : 0;
}
)CL"
