R"CL(
// Matrices in compressed rows: row i has the entries from starts[i] up to starts[i + 1].

#define PATTERN(name)                                                                              \
  __global const uint *restrict name##_starts, __global const uint *restrict name##_columns
#define SPARSE(name) PATTERN(name), __global const real* restrict name##_values
#define PASS_SPARSE(name) name##_starts, name##_columns, name##_values

#define LENGTH(name, row) (name##_starts[(row) + 1] - name##_starts[row])
#define FOR_ENTRIES(k, name, row)                                                                  \
  for (uint k = name##_starts[row], end_of_##k = name##_starts[(row) + 1]; k < end_of_##k; ++k)

#define LINE_KERNEL __kernel GROUP_SIZE(ITEMS, 1) void

#if REAL_BYTES == 4
#define EPSILON FLT_EPSILON
#define ROOT_EPSILON 0x1p-12f
#define LEAST_NORMAL FLT_MIN
#else
#define EPSILON DBL_EPSILON
#define ROOT_EPSILON 0x1p-26
#define LEAST_NORMAL DBL_MIN
#endif

// The first place from `low` up to `high` whose number is at least `wanted`, or `high`.
INLINE uint lower_bound(__global const uint* sorted, uint low, uint high, uint wanted) {
  while (low < high) {
    const uint middle = low + (high - low) / 2;
    const bool is_below = sorted[middle] < wanted;
    low = is_below ? middle + 1 : low;
    high = is_below ? high : middle;
  }
  return low;
}

// Of entry k. `last` is that of the item's entry before, or UINT_MAX; on a CPU it is near.
INLINE uint row_of_entry(__global const uint* starts, uint rows, uint k, uint last) {
  if (ITEMS > 1 || last == UINT_MAX)
    return lower_bound(starts, 1, rows, k + 1) - 1;
  while (starts[last + 1] <= k)
    ++last;
  return last;
}

// Shares out entries rather than rows, which is balanced whatever their lengths.
#define FOR_MY_ENTRIES(k, row, starts, rows)                                                       \
  uint row = UINT_MAX;                                                                             \
  FOR_MY_STEPS (k, starts[rows], 1)                                                                \
    if (row = row_of_entry(starts, rows, k, row), true)

#define GOLDEN_RATIO 0x9E3779B1u // in 32 bits; its multiples spread evenly

// Mixes the bits of numbers below 2^bits, and gives no two the same result.
INLINE uint scrambled(uint number, int bits) {
  const uint mask = UINT_MAX >> (32 - bits);
  number = number * GOLDEN_RATIO & mask;
  number = (number ^ number >> 15) * 0x85EBCA77u & mask;
  return number ^ number >> 13;
}
)CL"
