R"CL(
// Sums over squares: down the columns and then along the rows. An item takes a stretch, along which
// it keeps a running sum, so a wide square costs little more than a narrow one.

enum { MEAN, ABOVE_MEAN, FAR_ABOVE_MEAN, SUM_ABOVE };

INLINE void sum_column(__global const uchar* source, ulong source_pitch, int2 size, int radius,
                       int x, int top, int bottom, __global ushort* sums, ulong sums_pitch,
                       bool inner) {
#define PIXELS(row)                                                                                \
  TAP(uchar, source + GREATER(0, LESSER(row, size.y - 1)) * source_pitch, x, 0, size.x, inner)
  span sum = 0;
  SCALAR_LOOP
  for (int row = top - radius; row < top + radius; ++row)
    sum += PIXELS(row);
  for (int row = top; row < bottom; ++row) {
    sum += PIXELS(row + radius);
    store_ushort(sums + row * sums_pitch + x, 0, inner ? SPAN : size.x - x, sum);
    sum -= PIXELS(row - radius);
  }
}

// An item takes `rows` spans above one another.
__kernel void sum_columns(IMAGE(const uchar, source), int2 size, int radius, int rows,
                          OUTPUT_IMAGE(ushort, sums)) {
  FOR_MY_SPAN(size.x, (size.y + rows - 1) / rows);
  const int top = y * rows, bottom = LESSER(top + rows, size.y);
  if (FAR_FROM_ENDS(x, 0, size.x))
    sum_column(ROW(source, 0), source_pitch, size, radius, x, top, bottom, ROW(sums, 0), sums_pitch,
               true);
  else
    sum_column(ROW(source, 0), source_pitch, size, radius, x, top, bottom, ROW(sums, 0), sums_pitch,
               false);
}

#if SPAN == 1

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

#else

// Each lane plus all before it.
INLINE int16 running_totals(int16 values) {
  values += (int16)(0, values.s0, values.s12, values.s3456, values.s789ABCDE);
  values += (int16)((int2)0, values.s01, values.s2345, values.s6789ABCD);
  values += (int16)((int4)0, values.s0123, values.s456789AB);
  return values + (int16)((int8)0, values.lo);
}

// Sums have under 24 bits, so the quotient of floats is off by at most 1. For a small square it is
// exact, as no quotient of an odd area comes nearer than 1 / (2 area) to a half.
#define LARGEST_EXACT_AREA 4096
INLINE int16 rounded_means(int16 sums, int area, bool is_small) {
  const int16 rough = CONVERTED(int16, CONVERTED(float16, sums) * (1.0f / area) + 0.5f);
  if (is_small)
    return rough;
  const int16 rest = sums + area / 2 - rough * area;
  return rough - (rest >= area) + (rest < 0); // a vector's true is -1
}

typedef struct {
  __global const ushort* columns;
  __global const uchar* source;
  __global uchar* out;
  int width, radius, level;
  int before; // the sum of the square before the next span
} row_filter;

// Does the span at x. With constants for the last three, this has no branch.
INLINE void filter_span(row_filter* row, int x, int rule, bool is_small, bool inner) {
  const int radius = row->radius, width = row->width;
  const int16 changes =
      running_totals(CONVERTED(int16, TAP(ushort, row->columns, x, radius, width, inner)) -
                     CONVERTED(int16, TAP(ushort, row->columns, x, -radius - 1, width, inner)));
  int16 values = row->before + changes;
  row->before += changes.sF;
  if (rule != SUM_ABOVE)
    values = rounded_means(values, (2 * radius + 1) * (2 * radius + 1), is_small);
  if (rule == ABOVE_MEAN || rule == FAR_ABOVE_MEAN)
    values = CONVERTED(int16, TAP(uchar, row->source, x, 0, width, inner)) - values;
  values = rule <= ABOVE_MEAN ? GREATER(values, (int16)0) : (values > row->level) & 255;
  store_uchar(row->out + x, 0, inner ? SPAN : width - x, CONVERTED(ushort16, values));
}

// An item takes a row, a span at a time.
__kernel void sum_rows(IMAGE(const ushort, columns), IMAGE(const uchar, source), int2 size,
                       int radius, ulong unused, int rule, int level, IMAGE(uchar, out)) {
  const int y = get_global_id(1), width = size.x;
  if (y >= size.y)
    return;
  const bool is_small = (2 * radius + 1) * (2 * radius + 1) <= LARGEST_EXACT_AREA;
  row_filter row = {ROW(columns, y), ROW(source, y), ROW(out, y), width, radius, level};
  row.before = (radius + 1) * row.columns[0];
  SCALAR_LOOP
  for (int x = 0; x < radius; ++x)
    row.before += row.columns[LESSER(x, width - 1)];
  for (int x = 0; x < width; x += SPAN) {
#pragma unroll
    for (int each = MEAN; each <= SUM_ABOVE; ++each)
      if (rule == each && is_small && x > radius)
        for (; x + SPAN + row.radius < width; x += SPAN)
          filter_span(&row, x, each, true, true);
    filter_span(&row, x, rule, is_small, false);
  }
}

#endif
)CL"
