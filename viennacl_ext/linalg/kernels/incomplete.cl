R"CL(
// Incomplete factors L U in one pattern `f` with sorted rows; L's diagonal of ones is not kept, and
// U's is kept inverted. Row i of the factors is row order[i] of the matrix.
//
// Rows of one level do not depend on each other. A launch takes one level, or by a single group a
// run of narrow ones.

#define FACTORS                                                                                    \
  PATTERN(f), __global const uint *restrict diagonals, __global const uint *restrict order
#define SCHEDULE                                                                                   \
  __global const uint *restrict level_starts, __global const uint *restrict level_rows,            \
      uint first_level, uint end_level

#define FOR_MY_LEVEL_ROWS(row, work)                                                               \
  uint level = first_level;                                                                        \
  do {                                                                                             \
    FOR_MY_STEPS (place, level_starts[level + 1] - level_starts[level], 1) {                       \
      const uint row = level_rows[level_starts[level] + place];                                    \
      work;                                                                                        \
    }                                                                                              \
    barrier(CLK_GLOBAL_MEM_FENCE);                                                                 \
  } while (++level < end_level)

// The factors start as the matrix, with its diagonal times `boost`. `ranks` is the inverse of
// `order`.
LINE_KERNEL take_values(SPARSE(a), long rows, FACTORS, __global const uint* ranks, real boost,
                        __global real* restrict f_values) {
  FOR_MY_STEPS (row, rows, 1) {
    FOR_ENTRIES (k, f, row)
      f_values[k] = 0;
    FOR_ENTRIES (k, a, order[row]) {
      const uint column = ranks[a_columns[k]],
                 place = lower_bound(f_columns, f_starts[row], f_starts[row + 1] - 1, column);
      if (f_columns[place] == column)
        f_values[place] += column == row ? boost * a_values[k] : a_values[k];
    }
  }
}

// Takes `factor` times the upper part of the row `above` from the entries of this row after k. It
// walks the shorter of the two, as either may be dense.
INLINE void eliminate(FACTORS, __global real* f_values, uint row, uint k, uint above, real factor) {
  uint own = k + 1, other = diagonals[above] + 1;
  const uint own_end = f_starts[row + 1], other_end = f_starts[above + 1];
  if (other_end - other <= own_end - own) {
    for (; other < other_end; ++other)
      if (own = lower_bound(f_columns, own, own_end, f_columns[other]),
          own < own_end && f_columns[own] == f_columns[other])
        f_values[own] -= factor * f_values[other];
  } else {
    for (; own < own_end; ++own)
      if (other = lower_bound(f_columns, other, other_end, f_columns[own]),
          other < other_end && f_columns[own] == f_columns[other])
        f_values[own] -= factor * f_values[other];
  }
}

// A pivot that has all but vanished, as the last of a singular matrix does, is replaced. One that
// has changed sign spoils factors that must be definite, and the host then tries a larger boost.
INLINE void factor_row(FACTORS, __global real* f_values, uint row, bool keeps_signs,
                       __global uint* has_failed) {
  const uint diagonal = diagonals[row];
  const real given = f_values[diagonal];
  real largest = 0, passed = MAGNITUDE(given);
  FOR_ENTRIES (k, f, row)
    largest = GREATER(largest, MAGNITUDE(f_values[k]));
  for (uint k = f_starts[row]; k < diagonal; ++k) {
    const uint above = f_columns[k];
    f_values[k] *= f_values[diagonals[above]];
    eliminate(f_starts, f_columns, diagonals, order, f_values, row, k, above, f_values[k]);
    passed = GREATER(passed, MAGNITUDE(f_values[diagonal]));
  }
  real pivot = f_values[diagonal];
  if (MAGNITUDE(pivot) <= ROOT_EPSILON * passed)
    pivot = given != 0 ? given : passed > 0 ? passed : largest;
  if (!isfinite(pivot) || (keeps_signs && given != 0 && (pivot < 0) != (given < 0)))
    *has_failed = 1;
  f_values[diagonal] = isfinite(1 / pivot) ? 1 / pivot : 0;
}

LINE_KERNEL factor_levels(SCHEDULE, FACTORS, __global real* f_values, int keeps_signs,
                          __global uint* has_failed) {
  FOR_MY_LEVEL_ROWS (row, factor_row(f_starts, f_columns, diagonals, order, f_values, row,
                                     keeps_signs, has_failed))
    ;
}

INLINE real known_part(SPARSE(f), uint k, uint end, __global const real* y) {
  real sum = 0;
#pragma unroll 4
  for (; k < end; ++k)
    sum += f_values[k] * y[f_columns[k]];
  return sum;
}

// y = L⁻¹ r.
LINE_KERNEL solve_lower(SCHEDULE, FACTORS, __global const real* restrict f_values, __global real* y,
                        VECTOR(r)) {
  FOR_MY_LEVEL_ROWS (row, y[row] = ELEMENT(r, order[row]) -
                                   known_part(PASS_SPARSE(f), f_starts[row], diagonals[row], y))
    ;
}

// z = y = U⁻¹ y.
LINE_KERNEL solve_upper(SCHEDULE, FACTORS, __global const real* restrict f_values, __global real* y,
                        VECTOR(z)) {
  FOR_MY_LEVEL_ROWS (
      row, ELEMENT(z, order[row]) = y[row] =
               (y[row] - known_part(PASS_SPARSE(f), diagonals[row] + 1, f_starts[row + 1], y)) *
               f_values[diagonals[row]])
    ;
}
)CL"
