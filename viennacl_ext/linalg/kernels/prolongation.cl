R"CL(
// From aggregates to the prolongation, after Vaněk, Mandel and Brezina. The candidates are the
// vectors that the matrix nearly takes to 0, one in each column.

// Without `given` ones, a candidate moves one unknown of each node.
LINE_KERNEL start_candidates(MATRIX(given), __global const real* pinned, MATRIX(candidates)) {
  FOR_MY_STEPS (row, candidates_layout.rows, 1)
    for (uint j = 0; j < candidates_layout.columns; ++j)
      ENTRY(candidates, row, j) = pinned[row] != 0 ? 0
                                  : given          ? ENTRY(given, row, j)
                                                   : row % candidates_layout.columns == j;
}

// Row i of `t` gets the `count` columns of its node's aggregate. Without `t_columns` it only
// counts.
LINE_KERNEL list_aggregates(__global const uint* aggregates, long rows, uint block, uint count,
                            __global uint* t_starts, __global uint* restrict t_columns) {
  FOR_MY_STEPS (row, rows, 1) {
    const uint aggregate = aggregates[row / block];
    if (!t_columns)
      t_starts[row] = aggregate == NO_AGGREGATE ? 0 : count;
    else
      FOR_ENTRIES (k, t, row)
        t_columns[k] = aggregate * count + k - t_starts[row];
  }
}

// Gram-Schmidt on the candidates over each aggregate's rows, which `members` lists. Q becomes the
// tentative prolongation and R the coarse candidates. A column that depends on the others becomes
// 0. Each coarse unknown also gets the mean of the diagonal's `magnitudes` under it.
LINE_KERNEL fit_candidates(PATTERN(members), long aggregates, MATRIX(candidates),
                           __global const real* magnitudes, __global const uint* t_starts,
                           __global real* t_values, MATRIX(coarse),
                           __global real* restrict coarse_magnitudes) {
  const uint count = candidates_layout.columns;
#define Q(j) t_values[t_starts[members_columns[k]] + (j)]
#define OVER_MEMBERS FOR_ENTRIES (k, members, aggregate)
  FOR_MY_STEPS (aggregate, aggregates, 1)
    for (uint j = 0; j < count; ++j) {
      real before = 0, after = 0, magnitude = 0;
      OVER_MEMBERS {
        const real value = Q(j) = ENTRY(candidates, members_columns[k], j);
        before += value * value;
      }
      for (uint i = 0; i < count; ++i) {
        real share = 0;
        if (i < j) {
          OVER_MEMBERS share += Q(i) * Q(j);
          OVER_MEMBERS Q(j) -= share * Q(i);
        }
        ENTRY(coarse, aggregate * count + i, j) = share;
      }
      OVER_MEMBERS after += Q(j) * Q(j);
      const real length = after > EPSILON * before ? sqrt(after) : 0;
      OVER_MEMBERS {
        Q(j) = length > 0 ? Q(j) / length : 0;
        magnitude += Q(j) * Q(j) * magnitudes[members_columns[k]];
      }
      ENTRY(coarse, aggregate * count + j, j) = length;
      coarse_magnitudes[aggregate * count + j] = magnitude;
    }
}

// A hub's smoothed row would join all aggregates round it to each other on the coarser level. So
// it keeps its tentative one.
LINE_KERNEL cut_hubs(__global const uint* a_starts, long rows, uint most_links,
                     __global uint* restrict a_columns, __global real* restrict a_values) {
  FOR_MY_ENTRIES (k, row, a_starts, rows)
    if (LENGTH(a, row) > most_links)
      a_columns[k] = row, a_values[k] = 0;
}

// Turns A T into T - omega D⁻¹ A T.
LINE_KERNEL smooth_prolongation(SPARSE(t), long rows, __global const real* inverses, real omega,
                                PATTERN(p), __global real* p_values) {
  FOR_MY_STEPS (row, rows, 1) {
    const uint count = LENGTH(t, row), first = count > 0 ? t_columns[t_starts[row]] : 0;
    FOR_ENTRIES (k, p, row)
      p_values[k] =
          (p_columns[k] - first < count ? t_values[t_starts[row] + p_columns[k] - first] : 0) -
          omega * inverses[row] * p_values[k];
  }
}

// Rounding is all that is left on the diagonal where a whole floating part has become one unknown.
// Such a row gets an inverse of 0. On the finest level, this sets the `magnitudes`.
#define MOST_ROUNDING (32 * EPSILON)

LINE_KERNEL invert_level_diagonal(SPARSE(a), long rows, int is_finest, __global real* magnitudes,
                                  __global real* restrict inverses) {
  FOR_MY_STEPS (row, rows, 1) {
    real diagonal = 0;
    FOR_ENTRIES (k, a, row)
      diagonal += a_columns[k] == row ? a_values[k] : 0;
    if (is_finest)
      magnitudes[row] = MAGNITUDE(diagonal);
    inverses[row] = MAGNITUDE(diagonal) > MOST_ROUNDING * magnitudes[row] && isfinite(1 / diagonal)
                        ? 1 / diagonal
                        : 0;
  }
}

// Gershgorin's, for D⁻¹ A as it is and scaled symmetrically. The bits of floats are ordered as they
// are.
LINE_KERNEL bound_spectrum(SPARSE(a), long rows, __global const real* inverses,
                           __global uint* bounds) {
  float2 highest = 0;
  FOR_MY_STEPS (row, rows, 1) {
    real plain = 0, scaled = 0;
    FOR_ENTRIES (k, a, row) {
      plain += MAGNITUDE(a_values[k] * inverses[row]);
      scaled += MAGNITUDE(scaled_entry(a_values[k], inverses[row], inverses[a_columns[k]]));
    }
    highest = GREATER(highest, (float2)((float)plain, (float)scaled));
  }
  atomic_max(bounds, as_uint(highest.x));
  atomic_max(bounds + 1, as_uint(highest.y));
}

// A step of Gauss-Jordan inversion. An unknown whose pivot is only rounding is held at 0, which
// solves a singular system that has a solution.
LINE_KERNEL invert_step(__global const real* from, uint size, uint k,
                        __global const real* magnitudes, __global real* restrict to) {
  const real pivot = from[k * size + k];
  const real inverse =
      MAGNITUDE(pivot) > MOST_ROUNDING * sqrt((real)size) * magnitudes[k] ? 1 / pivot : 0;
  FOR_MY_STEPS (index, size * size, 1) {
    const uint i = (uint)index / size, j = (uint)index % size;
    const real upper = (j == k ? 1 : from[k * size + j]) * inverse;
    to[index] = i == k ? upper : (j == k ? 0 : from[index]) - from[i * size + k] * upper;
  }
}
)CL"
