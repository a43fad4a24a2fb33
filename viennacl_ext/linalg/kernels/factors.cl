R"CL(
// The panels of blocked factorisations; matrix products do the rest. A panel has up to PANEL
// columns, whose elements are contiguous.

#define COLUMN(panel, j) (panel + panel##_layout.start + (j)*panel##_layout.column_step)
#define FOR_MY_ROWS(i, first, end) for (long i = (first) + get_local_id(0); i < (end); i += ITEMS)

// B = T⁻¹ B for a triangle of up to PANEL rows. An item takes a column.
LINE_KERNEL solve_block(MATRIX(t), int is_upper, int has_unit_diagonal, MATRIX(b)) {
  const int size = t_layout.rows;
#define TURNED(i) (is_upper ? size - 1 - (i) : (i))
  FOR_MY_STEPS (column, b_layout.columns, 1) {
    real x[PANEL];
    for (int i = 0; i < size; ++i)
      x[i] = ENTRY(b, TURNED(i), column);
    for (int i = 0; i < size; ++i) {
      real sum = x[i];
      for (int j = 0; j < i; ++j)
        sum -= ENTRY(t, TURNED(i), TURNED(j)) * x[j];
      x[i] = has_unit_diagonal ? sum : sum / ENTRY(t, TURNED(i), TURNED(i));
    }
    for (int i = 0; i < size; ++i)
      ENTRY(b, TURNED(i), column) = x[i];
  }
#undef TURNED
}

// Of the largest element, the first of equals; a NaN counts as largest.
INLINE uint pivot_row(__global const real* column, long first, long end, __local real* sizes,
                      __local uint* rows) {
  real largest = -1;
  uint row = first;
  FOR_MY_ROWS(i, first, end) {
    const real size = column[i] == column[i] ? MAGNITUDE(column[i]) : INFINITY;
    row = size > largest ? i : row;
    largest = GREATER(largest, size);
  }
  const uint item = get_local_id(0);
  for (uint apart = ITEMS / 2; apart > 0; apart /= 2) {
    sizes[item] = largest, rows[item] = row;
    barrier(CLK_LOCAL_MEM_FENCE);
    const real other = sizes[item ^ apart];
    row = other > largest    ? rows[item ^ apart]
          : other == largest ? LESSER(row, rows[item ^ apart])
                             : row;
    largest = GREATER(largest, other);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return row;
}

// LU with partial pivoting, by one group. The panel starts at row `top` of its matrix. A pivot of
// zero is left alone, and one that is not finite too.
LINE_KERNEL factor_lu_panel(MATRIX(panel), uint top, __global uint* pivots,
                            __global uint* has_failed) {
  __local real sizes[ITEMS], upper[PANEL];
  __local uint rows[ITEMS];
  const int width = panel_layout.columns;
  for (int j = 0; j < width; ++j) {
    const uint row = pivot_row(COLUMN(panel, j), j, panel_layout.rows, sizes, rows);
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
    FOR_MY_ROWS(c, 0, width) {
      upper[c] = COLUMN(panel, c)[row];
      COLUMN(panel, c)[row] = COLUMN(panel, c)[j];
      COLUMN(panel, c)[j] = upper[c];
    }
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
    const bool is_sound = upper[j] != 0 && isfinite(upper[j]);
    if (get_local_id(0) == 0) {
      pivots[top + j] = top + row;
      *has_failed |= !is_sound;
    }
    FOR_MY_ROWS(i, j + 1, is_sound ? panel_layout.rows : 0) {
      // All loads first, as a compiler cannot know that the stores leave them alone.
      real own[PANEL];
#pragma unroll
      for (int c = 0; c < PANEL; ++c)
        own[c] = c > j && c < width ? COLUMN(panel, c)[i] : 0;
      const real factor = COLUMN(panel, j)[i] /= upper[j];
#pragma unroll
      for (int c = 0; c < PANEL; ++c)
        if (c > j && c < width)
          COLUMN(panel, c)[i] = own[c] - factor * upper[c];
    }
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
  }
}

// Does a panel's swaps in the other columns.
LINE_KERNEL swap_rows(MATRIX(m), uint first, uint end, __global const uint* pivots) {
  FOR_MY_STEPS (column, m_layout.columns, 1)
    for (uint i = first; i < end && (column < first || column >= end); ++i) {
      const real own = COLUMN(m, column)[i];
      COLUMN(m, column)[i] = COLUMN(m, column)[pivots[i]];
      COLUMN(m, column)[pivots[i]] = own;
    }
}

// Row i of `to` becomes row order[i] of `from`, over divisors[i]. Either may be null.
LINE_KERNEL gather_rows(MATRIX(from), __global const uint* order, __global const real* divisors,
                        MATRIX(to)) {
  FOR_MY_STEPS (index, to_layout.rows * to_layout.columns, 1) {
    const long i = index % to_layout.rows, j = index / to_layout.rows;
    ENTRY(to, i, j) = ENTRY(from, order ? order[i] : i, j) / (divisors ? divisors[i] : 1);
  }
}

// Cholesky's factor of a block on the diagonal, in its lower triangle, by one group.
LINE_KERNEL factor_cholesky_block(MATRIX(block), __global uint* has_failed) {
  __local real sums[PANEL];
  const int size = block_layout.rows;
  for (int j = 0; j < size; ++j) {
    FOR_MY_ROWS(i, j, size) {
      real sum = COLUMN(block, j)[i];
      for (int k = 0; k < j; ++k)
        sum -= COLUMN(block, k)[i] * COLUMN(block, k)[j];
      sums[i] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
      *has_failed |= !(sums[j] > 0 && isfinite(sums[j]));
    FOR_MY_ROWS(i, j, size)
    COLUMN(block, j)[i] = sums[i] / sqrt(sums[j]);
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
  }
}

// Householder's QR of a panel takes two launches a column, in which many groups share each column.
// This leaves the partial sums of column j times each column, below row j.
LINE_KERNEL dot_below(MATRIX(panel), int j, __global real* partials) {
  __local real shared[ITEMS];
  const int c = get_group_id(1);
  real sum = 0;
  FOR_MY_STEPS (i, panel_layout.rows - j - 1, 1)
    sum += COLUMN(panel, j)[j + 1 + i] * COLUMN(panel, c)[j + 1 + i];
  leave_partial(shared, sum, partials + c * MOST_GROUPS);
}

// Reflects the later columns by v, which is column j but for its head. That and row j stay as they
// are, for other groups read them; row j of the result goes to `r`. With V the panel's vs, Q is
// I - V U⁻¹ Vᵀ, and `u` gets its column j.
LINE_KERNEL reflect(MATRIX(panel), int j, __global const real* partials, MATRIX(r), MATRIX(u)) {
  __local real shared[ITEMS];
  const int c = get_group_id(1);
  const real corner = COLUMN(panel, j)[j], own = COLUMN(panel, c)[j];
  const real norm = sqrt(corner * corner +
                         sum_of_partials(shared, partials + j * MOST_GROUPS, get_num_groups(0)));
  const real head = corner < 0 ? corner - norm : corner + norm;
  const real half_square = norm > 0 ? norm * MAGNITUDE(head) : 1;
  const real dot =
      head * own + sum_of_partials(shared, partials + c * MOST_GROUPS, get_num_groups(0));
  if (get_global_id(0) == 0) {
    if (c <= j)
      ENTRY(u, c, j) = c == j ? half_square : dot;
    if (c >= j)
      ENTRY(r, j, c) = c == j ? (corner < 0 ? norm : -norm) : own - dot / half_square * head;
  }
  FOR_MY_STEPS (i, c > j ? panel_layout.rows - j - 1 : 0, 1)
    COLUMN(panel, c)[j + 1 + i] -= dot / half_square * COLUMN(panel, j)[j + 1 + i];
}

// Makes the panel V, by giving each column its head and zeros above.
LINE_KERNEL finish_reflectors(MATRIX(panel), MATRIX(r)) {
  FOR_MY_STEPS (j, panel_layout.columns, 1) {
    COLUMN(panel, j)[j] -= ENTRY(r, j, j);
    for (int i = 0; i < j; ++i)
      COLUMN(panel, j)[i] = 0;
  }
}
)CL"
