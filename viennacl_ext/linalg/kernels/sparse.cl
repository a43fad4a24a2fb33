R"CL(
// y = alpha D (A x - b) + beta y + gamma x, where the diagonal D and b may be null. That is a
// product, a residual or a smoother's step.

typedef struct {
  real alpha, beta, gamma, unused;
} product_factors;

#define PRODUCT_PARAMETERS                                                                         \
  SPARSE(a), long rows, VECTOR(x), VECTOR(y), product_factors factors, __global const real *b,     \
      __global const real *scales
#define FINISH_ROW(row, sum)                                                                       \
  finish_row(row, sum, PASS_VECTOR(x), PASS_VECTOR(y), factors, b, scales)

INLINE void finish_row(long row, real sum, VECTOR(x), VECTOR(y), product_factors factors,
                       __global const real* b, __global const real* scales) {
  if (b)
    sum -= b[row];
  if (scales)
    sum *= scales[row];
  sum = UPDATED(factors.alpha, sum, factors.beta, ELEMENT(y, row));
  ELEMENT(y, row) = factors.gamma == 0 ? sum : sum + factors.gamma * ELEMENT(x, row);
}

// Four at a time, so that their loads overlap.
INLINE real sum_of_products(SPARSE(a), uint k, uint end, VECTOR(x)) {
  x += x_layout.start;
  const uint stride = x_layout.stride;
#define TERM(k) a_values[k] * x[a_columns[k] * stride]
  real sum = 0;
  for (; k + 4 <= end; k += 4)
    sum += (TERM(k) + TERM(k + 1)) + (TERM(k + 2) + TERM(k + 3));
  for (; k < end; ++k)
    sum += TERM(k);
#undef TERM
  return sum;
}

// An item a row: the cache makes up for short rows' scattered loads. With `partials`, it also
// leaves the partial sums of x . A x.
LINE_KERNEL multiply_short_rows(PRODUCT_PARAMETERS, __global real* partials) {
  __local real shared[ITEMS];
  real dot = 0;
  FOR_MY_STEPS (row, rows, 1) {
    const real sum =
        sum_of_products(PASS_SPARSE(a), a_starts[row], a_starts[row + 1], PASS_VECTOR(x));
    FINISH_ROW(row, sum);
    if (partials)
      dot += sum * ELEMENT(x, row);
  }
  dot = group_sum(shared, dot);
  if (partials && get_local_id(0) == 0)
    partials[get_group_id(0)] = dot;
}

LINE_KERNEL find_longest_row(__global const uint* a_starts, long rows, __global uint* longest) {
  uint mine = 0;
  FOR_MY_STEPS (row, rows, 1)
    mine = GREATER(mine, LENGTH(a, row));
  if (mine > 0)
    atomic_max(longest, mine);
}

// For rows of any lengths, after Merrill and Garland. In a list that has a mark for each row, and
// then its entries, a group takes a tile of `tile` places. It finishes the rows whose marks it has
// with the entries that it has. Those before its first mark are carried to their row afterwards.

#define PLACE_OF_MARK(row) ((long)a_starts[row] + (row))

// Gives each tile, and the end of the last, the first row that is marked there or later.
LINE_KERNEL find_tiles(__global const uint* a_starts, long rows, long tile, long tiles,
                       __global uint* restrict tile_rows) {
  FOR_MY_STEPS (t, tiles + 1, 1) {
    long low = 0, high = rows;
    while (low < high) {
      const long middle = (low + high) / 2;
      if (PLACE_OF_MARK(middle) < t * tile)
        low = middle + 1;
      else
        high = middle;
    }
    tile_rows[t] = low;
  }
}

// Of a tile's products. `chunks` has the sum of each CHUNK of them, which shortens long rows.
INLINE real sum_between(__local const real* products, __local const real* chunks, uint k,
                        uint end) {
  real sum = 0;
  if (end - k >= 2 * CHUNK) {
    for (; k % CHUNK != 0; ++k)
      sum += products[k];
    for (uint chunk = k / CHUNK; chunk < end / CHUNK; ++chunk)
      sum += chunks[chunk];
    k = end / CHUNK * CHUNK;
  }
  for (; k < end; ++k)
    sum += products[k];
  return sum;
}

// For `vectors` vectors, which lie `steps` apart in x and in y.
LINE_KERNEL multiply_tiles(PRODUCT_PARAMETERS, long tile, __global const uint* tile_rows,
                           int vectors, long2 steps, __global real* carries) {
  const long t = get_group_id(0), first_row = tile_rows[t], end_row = tile_rows[t + 1];
  const uint first = LESSER(t * tile - first_row, (long)a_starts[rows]);
  const uint end = LESSER((t + 1) * tile - end_row, (long)a_starts[rows]);
#if ITEMS > 1
  __local real products[ITEMS * CHUNK], chunks[ITEMS];
  const uint item = get_local_id(0);
  real values[CHUNK];
  uint columns[CHUNK];
#pragma unroll
  for (int i = 0; i < CHUNK; ++i) {
    const bool is_there = i * ITEMS + item < end - first;
    values[i] = is_there ? a_values[first + i * ITEMS + item] : 0;
    columns[i] = is_there ? a_columns[first + i * ITEMS + item] : 0;
  }
#endif

  int vector = 0;
  do {
#if ITEMS > 1
#pragma unroll
    for (int i = 0; i < CHUNK; ++i)
      products[i * ITEMS + item] = values[i] * ELEMENT(x, columns[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    real chunk = 0;
#pragma unroll
    for (int i = 0; i < CHUNK; ++i)
      chunk += products[item * CHUNK + i];
    chunks[item] = chunk;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    for (long row = first_row - 1 + get_local_id(0); row < end_row; row += ITEMS) {
      const uint from = row < first_row ? first : a_starts[row],
                 to = LESSER(a_starts[row + 1], end);
#if ITEMS > 1
      const real sum = sum_between(products, chunks, from - first, to - first);
#else
      const real sum = sum_of_products(PASS_SPARSE(a), from, to, PASS_VECTOR(x));
#endif
      if (row < first_row)
        carries[vector * get_num_groups(0) + t] = sum;
      else
        FINISH_ROW(row, sum);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    x += steps.x, y += steps.y; // not their layouts, of which PoCL gives a group only one copy
  } while (++vector < vectors);
}

// The first tile that carries anything to a row adds up what all do.
LINE_KERNEL add_carries(__global const uint* a_starts, long tile, long tiles,
                        __global const uint* tile_rows, __global const real* restrict carries,
                        real alpha, __global const real* scales, long y_step, VECTOR(y)) {
  carries += get_group_id(1) * tiles;
  y += (long)get_group_id(1) * y_step;
  FOR_MY_STEPS (before, tiles - 1, 1) {
    const long row = (long)tile_rows[before + 1] - 1;
    if (row < tile_rows[before])
      continue;
    const long last = (PLACE_OF_MARK(row + 1) - 1) / tile;
    real sum = 0;
#pragma unroll 8
    for (long t = before + 1; t <= last; ++t)
      sum += carries[t];
    ELEMENT(y, row) += alpha * (scales ? scales[row] * sum : sum);
  }
}
)CL"
