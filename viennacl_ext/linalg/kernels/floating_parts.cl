R"CL(
// Finds the connected parts of a matrix's graph that nothing holds: those whose rows all sum to 0.
// Union-find, in which a part's root ends as its first row whatever order the items run in.
// Columns beyond the rows are ghosts of a divided matrix, which the host joins.

#define MOST_ROW_SUM ((REAL_BYTES == 4 ? 4 : 64) * EPSILON)

// The parents change while they are read, so each access is atomic.
INLINE uint root_of(__global uint* parents, uint row) {
  uint parent = atomic_or(parents + row, 0);
  while (parent != row) {
    const uint next = atomic_or(parents + parent, 0);
    atomic_min(parents + row, next);
    row = parent, parent = next;
  }
  return row;
}

// Each row starts from its first neighbour, which leaves few parts to join.
LINE_KERNEL start_parts(SPARSE(a), long rows, __global uint* restrict parents,
                        __global uint* restrict is_held) {
  FOR_MY_STEPS (row, rows, 1) {
    uint first = row;
    real sum = 0, size = 0;
    FOR_ENTRIES (k, a, row) {
      first = a_values[k] != 0 ? LESSER(first, a_columns[k]) : first;
      sum += a_values[k], size += MAGNITUDE(a_values[k]);
    }
    parents[row] = first;
    is_held[row] = !(MAGNITUDE(sum) <= MOST_ROW_SUM * size);
  }
}

LINE_KERNEL join_parts(SPARSE(a), long rows, __global uint* parents) {
  FOR_MY_STEPS (row, rows, 1) {
    uint own = root_of(parents, row);
    FOR_ENTRIES (k, a, row)
      for (uint other = a_values[k] != 0 && a_columns[k] < rows ? root_of(parents, a_columns[k])
                                                                : own;
           other != own;) {
        const uint low = LESSER(own, other), high = GREATER(own, other);
        const uint held = atomic_cmpxchg(parents + high, high, low);
        own = root_of(parents, low);
        other = held == high ? own : root_of(parents, held);
      }
  }
}

// `holds` starts at 0, and is set for the roots of parts that are held.
LINE_KERNEL find_holds(__global uint* parents, __global const uint* is_held, long rows,
                       __global uint* restrict roots, __global uint* holds) {
  FOR_MY_STEPS (row, rows, 1) {
    roots[row] = root_of(parents, row);
    if (is_held[row])
      holds[roots[row]] = 1;
  }
}

LINE_KERNEL mark_floating(__global const uint* roots, __global const uint* holds, long rows,
                          __global uint* restrict is_floating, __global uint* restrict is_root) {
  FOR_MY_STEPS (row, rows, 1) {
    is_floating[row] = !holds[roots[row]];
    is_root[row] = is_floating[row] && roots[row] == row;
  }
}

// Gives the null space's matrix a column for each part, and counts their rows.
LINE_KERNEL list_floating(__global const uint* roots, __global const uint* part_numbers, long rows,
                          __global const uint* n_starts, __global uint* restrict n_columns,
                          __global uint* sizes) {
  FOR_MY_STEPS (row, rows, 1)
    if (LENGTH(n, row) > 0)
      atomic_inc(sizes + (n_columns[n_starts[row]] = part_numbers[roots[row]]));
}

LINE_KERNEL make_unit_columns(__global const uint* n_columns, long entries,
                              __global const uint* sizes, __global real* restrict n_values) {
  FOR_MY_STEPS (k, entries, 1)
    n_values[k] = 1 / sqrt((real)sizes[n_columns[k]]);
}
)CL"
