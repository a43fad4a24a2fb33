R"CL(
// Matrices in compressed rows. With `partials`, a product also leaves the partial sums of x . y.

#define SPARSE_MATRIX                                                                              \
  __global const uint *restrict starts, __global const uint *restrict columns,                     \
      __global const real *restrict values

// y = A x, an item a row: the cache makes up for short rows' scattered loads.
__kernel GROUP_SIZE(ITEMS, 1) void multiply_short_rows(SPARSE_MATRIX, long rows, VECTOR(x),
                                                       VECTOR(y), __global real* partials) {
  __local real shared[ITEMS];
  x += x_layout.start;
  const uint stride = x_layout.stride;
  real dot = 0;
  FOR_MY_STEPS (row, rows, 1) {
    const uint end = starts[row + 1];
    real sum = 0;
    uint k = starts[row];
    // Four at a time, so that their loads overlap.
    for (; k + 4 <= end; k += 4)
      sum +=
          (values[k] * x[columns[k] * stride] + values[k + 1] * x[columns[k + 1] * stride]) +
          (values[k + 2] * x[columns[k + 2] * stride] + values[k + 3] * x[columns[k + 3] * stride]);
    for (; k < end; ++k)
      sum += values[k] * x[columns[k] * stride];
    ELEMENT(y, row) = sum;
    if (partials)
      dot += sum * x[row * stride];
  }
  dot = group_sum(shared, dot);
  if (partials && get_local_id(0) == 0)
    partials[get_group_id(0)] = dot;
}

// The same with `lanes` items a row.
__kernel GROUP_SIZE(ITEMS, 1) void multiply_long_rows(SPARSE_MATRIX, long rows, VECTOR(x),
                                                      VECTOR(y), __global real* partials,
                                                      uint lanes) {
  __local real shared[ITEMS];
  const uint lane = get_local_id(0) & (lanes - 1);
  const uint group_rows = ITEMS / lanes;
  real dot = 0;
  for (long first = get_group_id(0) * group_rows; first < rows;
       first += get_num_groups(0) * group_rows) {
    const long row = first + (uint)get_local_id(0) / lanes;
    real sum = 0;
    if (row < rows)
      for (uint k = starts[row] + lane; k < starts[row + 1]; k += lanes)
        sum += values[k] * ELEMENT(x, columns[k]);
    sum = team_sum(shared, sum, lanes);
    if (lane == 0 && row < rows) {
      ELEMENT(y, row) = sum;
      dot += partials ? sum * ELEMENT(x, row) : 0;
    }
  }
  dot = group_sum(shared, dot);
  if (partials && get_local_id(0) == 0)
    partials[get_group_id(0)] = dot;
}

__kernel GROUP_SIZE(ITEMS, 1) void sparse_diagonal(SPARSE_MATRIX, long rows, VECTOR(diagonal)) {
  FOR_MY_STEPS (row, rows, 1) {
    real sum = 0;
    for (uint k = starts[row]; k < starts[row + 1]; ++k)
      sum += columns[k] == row ? values[k] : 0;
    ELEMENT(diagonal, row) = sum;
  }
}
)CL"
