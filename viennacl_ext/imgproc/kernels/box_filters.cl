R"CL(
// Sums over squares: down the columns and then along the rows. An item takes a stretch, along which
// it keeps a running sum, so a wide square costs little more than a narrow one.

enum { MEAN, ABOVE_MEAN, FAR_ABOVE_MEAN, SUM_ABOVE };

// An item takes `rows` spans above one another.
__kernel void sum_columns(IMAGE(const uchar, source), int2 size, int radius, int rows,
                          OUTPUT_IMAGE(ushort, sums)) {
  FOR_MY_SPAN(size.x, (size.y + rows - 1) / rows);
  const int top = y * rows, bottom = LESSER(top + rows, size.y);
  span sum = 0;
  SCALAR_LOOP
  for (int row = top - radius; row < top + radius; ++row)
    sum += load_uchar(CLAMPED_ROW(source, row, size.y), x, size.x);
  for (int row = top; row < bottom; ++row) {
    sum += load_uchar(CLAMPED_ROW(source, row + radius, size.y), x, size.x);
    store_ushort(ROW(sums, row), x, size.x, sum);
    sum -= load_uchar(CLAMPED_ROW(source, row - radius, size.y), x, size.x);
  }
}

// `reciprocal` is 2^40 over the square's area, rounded up, which divides any sum exactly.
INLINE int filtered_value(int sum, int own, int radius, ulong reciprocal, int rule, int level) {
  const int mean = (uint)(sum + 2 * radius * (radius + 1)) * reciprocal >> 40, excess = own - mean;
  return rule == MEAN                                 ? mean
         : rule == ABOVE_MEAN                         ? GREATER(excess, 0)
         : (rule == SUM_ABOVE ? sum : excess) > level ? 255
                                                      : 0;
}

// An item takes COLUMNS pixels of a row. Only the running sum is serial, so it has a loop of its
// own.
__kernel void sum_rows(IMAGE(const ushort, columns), IMAGE(const uchar, source), int2 size,
                       int radius, ulong reciprocal, int rule, int level, IMAGE(uchar, out)) {
  const int left = get_global_id(0) * COLUMNS, y = get_global_id(1), last = size.x - 1;
  if (left > last || y >= size.y)
    return;
  __global const ushort* row = ROW(columns, y);
  int sum = 0, sums[COLUMNS];
  if (left > radius && left + COLUMNS + radius <= size.x) {
    for (int x = left - radius - 1; x < left + radius; ++x)
      sum += row[x];
    for (int i = 0; i < COLUMNS; ++i)
      sums[i] = row[left + i + radius] - row[left + i - radius - 1];
  } else {
    for (int x = left - radius - 1; x < left + radius; ++x)
      sum += row[GREATER(0, LESSER(x, last))];
    for (int i = 0; i < COLUMNS; ++i)
      sums[i] = row[LESSER(left + i + radius, last)] -
                row[GREATER(0, LESSER(left + i - radius - 1, last))];
  }
#pragma unroll 8
  for (int i = 0; i < COLUMNS; ++i)
    sums[i] = sum += sums[i];

  // Read before any is written, so that the compiler need not fear that the two overlap.
  uchar values[COLUMNS];
  for (int i = 0; i < COLUMNS; ++i)
    values[i] = left + i <= last ? ROW(source, y)[left + i] : 0;
  for (int i = 0; i < COLUMNS; ++i)
    values[i] = filtered_value(sums[i], values[i], radius, reciprocal, rule, level);
  for (int i = 0; i < COLUMNS; ++i)
    if (left + i <= last)
      ROW(out, y)[left + i] = values[i];
}
)CL"
