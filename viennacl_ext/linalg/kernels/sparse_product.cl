R"CL(
// C = A B. The columns of a row of C are gathered in a hash table that is half full at most. How
// many there are is not known beforehand, so rows that overflow try again with larger tables.

#define NO_COLUMN UINT_MAX

// With room for a column more from each of the row's entries, a table never fills.
INLINE uint capacity_of(uint length, uint extra, int doublings, uint width) {
  return LESSER((ulong)(length + extra) << doublings, width);
}

// Rows that are done get no table.
LINE_KERNEL size_tables(__global const uint* a_starts, long rows, uint extra, int doublings,
                        uint width, __global uint* counts, __global uint* restrict capacities) {
  FOR_MY_STEPS (row, rows, 1) {
    const uint length = LENGTH(a, row);
    const bool is_open =
        doublings == 0 || counts[row] > capacity_of(length, extra, doublings - DOUBLINGS, width);
    capacities[row] = is_open && length > 0 ? capacity_of(length, extra, doublings, width) : 0;
    if (is_open)
      counts[row] = 0;
  }
}

// A CPU's item takes whole rows, and so needs no atomics.
#if ITEMS == 1
#define FOR_MY_LEFT_ENTRIES(k, row)                                                                \
  FOR_MY_STEPS (row, rows, 1)                                                                      \
    FOR_ENTRIES (k, a, row)
#define COUNT_ONE(count) (*(count))++
#else
#define FOR_MY_LEFT_ENTRIES(k, row) FOR_MY_ENTRIES (k, row, a_starts, rows)
#define COUNT_ONE atomic_inc
#endif

// Whether the column is new to the table.
INLINE bool insert(__global uint* table, uint size, uint column) {
  for (uint slot = (ulong)(column * GOLDEN_RATIO) * size >> 32;;
       slot = slot + 1 == size ? 0 : slot + 1) {
    const uint held = ITEMS == 1 ? table[slot] : atomic_cmpxchg(table + slot, NO_COLUMN, column);
    if (ITEMS == 1 && held == NO_COLUMN)
      table[slot] = column;
    if (held == NO_COLUMN || held == column)
      return held == NO_COLUMN;
  }
}

// Counts each row's columns, and lists them if there is a `found`, in compressed rows like the
// tables.
LINE_KERNEL gather_columns(PATTERN(a), long rows, PATTERN(b), __global const uint* table_starts,
                           __global uint* tables, __global uint* counts, __global uint* found) {
  FOR_MY_LEFT_ENTRIES (k, row) {
    const uint capacity = LENGTH(table, row);
    if (capacity == 0)
      continue;
    FOR_ENTRIES (m, b, a_columns[k]) {
      const uint column = b_columns[m];
      if (!insert(tables + 2 * (ulong)table_starts[row], 2 * capacity, column))
        continue;
      const uint place = COUNT_ONE(counts + row);
      if (place >= capacity)
        break;
      if (found)
        found[table_starts[row] + place] = column;
    }
  }
}

// Gustavson's sum of a row. `places` has room for a place for each column, or is null.
INLINE void sum_row(SPARSE(a), SPARSE(b), PATTERN(c), uint row, __global uint* places,
                    __global real* c_values) {
  FOR_ENTRIES (k, c, row) {
    c_values[k] = 0;
    if (places)
      places[c_columns[k]] = k;
  }
  FOR_ENTRIES (k, a, row)
    FOR_ENTRIES (m, b, a_columns[k]) {
      const uint column = b_columns[m];
      c_values[places ? places[column]
                      : lower_bound(c_columns, c_starts[row], c_starts[row + 1], column)] +=
          a_values[k] * b_values[m];
    }
}

// The work of an item for each entry goes by the product of the rows' lengths, up to this.
#define MOST_SEARCHES (1UL << 28)

// A CPU's item takes rows. A GPU's takes an entry of C, and looks its column up in the rows of B,
// which must be sorted: that is more work, but needs no floating-point atomics.
LINE_KERNEL sum_products(SPARSE(a), long rows, SPARSE(b), PATTERN(c), long width,
                         __global uint* places, __global real* c_values) {
#if ITEMS == 1
  // Rows of A are dealt in turns, as there are few items.
  const long turn = 64;
  for (long first = get_global_id(0) * turn; first < rows; first += get_global_size(0) * turn)
    for (long row = first; row < LESSER(first + turn, rows); ++row)
      sum_row(PASS_SPARSE(a), PASS_SPARSE(b), c_starts, c_columns, row,
              places + get_global_id(0) * width, c_values);
#else
  FOR_MY_ENTRIES (entry, row, c_starts, rows) {
    if ((ulong)LENGTH(a, row) * LENGTH(c, row) > MOST_SEARCHES) {
      if (entry == c_starts[row])
        sum_row(PASS_SPARSE(a), PASS_SPARSE(b), c_starts, c_columns, row, 0, c_values);
      continue;
    }
    const uint column = c_columns[entry];
    real sum = 0;
    FOR_ENTRIES (k, a, row) {
      const uint end = b_starts[a_columns[k] + 1];
      for (uint m = lower_bound(b_columns, b_starts[a_columns[k]], end, column);
           m < end && b_columns[m] == column; ++m)
        sum += a_values[k] * b_values[m];
    }
    c_values[entry] = sum;
  }
#endif
}
)CL"
