R"CL(
// Products of a matrix with vectors. The host transposes layouts as needed, so that here a row's
// elements are the ones that lie closest together.
//
// Along dimension 1 of a launch, the sum is cut into slices of `slice` terms, so that a small
// result still fills the device. Slice s writes to y + s * size, and add_slices finishes.

// A new struct, because PoCL shares a kernel's struct arguments among the items of a group.
INLINE vector_layout my_slice(vector_layout y, long size) {
  const vector_layout moved = {y.start + get_group_id(1) * size, y.stride};
  return moved;
}

// y = alpha A x + beta y. A row has `lanes` items.
__kernel GROUP_SIZE(ITEMS, 1) void dot_rows(MATRIX(a), VECTOR(x), long slice, real alpha, real beta,
                                            VECTOR(y), uint lanes) {
  __local real shared[ITEMS];
  const long row = get_group_id(0) * (ITEMS / lanes) + (uint)get_local_id(0) / lanes;
  const uint lane = get_local_id(0) & (lanes - 1);
  const long first = get_group_id(1) * slice;
  const long end = row < a_layout.rows ? LESSER(first + slice, a_layout.columns) : 0;
  pack sum = 0;
  for (long j = first + lane * PACK; j < end; j += lanes * PACK)
    sum += load_pack(a, row_of(a_layout, row), j, end, 0) * LOAD(x, j, end);
  const real total = team_sum(shared, sum_of_lanes(sum), lanes);
  const vector_layout out_layout = my_slice(y_layout, a_layout.rows);
  __global real* out = y;
  if (lane == 0 && row < a_layout.rows)
    ELEMENT(out, row) = UPDATED(alpha, total, beta, ELEMENT(out, row));
}

// y = alpha A' x + beta y. An item takes a pack of columns.
__kernel GROUP_SIZE(ITEMS, 1) void add_rows(MATRIX(a), VECTOR(x), long slice, real alpha, real beta,
                                            VECTOR(y)) {
  const long j = get_global_id(0) * PACK;
  const long columns = a_layout.columns;
  const long first = get_group_id(1) * slice;
  const long end = LESSER(first + slice, a_layout.rows);
  if (j >= columns)
    return;
  pack sum = 0;
  // Without a test between them, several rows' loads can be under way at once.
  if (is_whole_pack(row_of(a_layout, 0), j, columns) && CAN_MOVE_WHOLE(a_layout.row_step)) {
#pragma unroll 4
    for (long i = first; i < end; ++i)
      sum += ELEMENT(x, i) * ((__global const stored_pack*)&ENTRY(a, i, j))->whole;
  } else {
    for (long i = first; i < end; ++i)
      sum += ELEMENT(x, i) * load_pack(a, row_of(a_layout, i), j, columns, 0);
  }
  const vector_layout out = my_slice(y_layout, columns);
  store_pack(y, out, j, columns, UPDATED(alpha, sum, beta, load_pack(y, out, j, columns, 0)));
}

// An element of y has `lanes` items.
__kernel GROUP_SIZE(ITEMS, 1) void add_slices(__global const real* partials, int slices, long count,
                                              real alpha, real beta, VECTOR(y), uint lanes) {
  __local real shared[ITEMS];
  const long i = get_group_id(0) * (ITEMS / lanes) + (uint)get_local_id(0) / lanes;
  const uint lane = get_local_id(0) & (lanes - 1);
  real sum = 0;
  for (int s = lane; s < slices && i < count; s += lanes)
    sum += partials[s * count + i];
  sum = team_sum(shared, sum, lanes);
  if (lane == 0 && i < count)
    ELEMENT(y, i) = UPDATED(alpha, sum, beta, ELEMENT(y, i));
}

// Visits a matrix's packs in row-major order, as (row, column).
#define FOR_MY_MATRIX_PACKS(layout)                                                                \
  const long row_packs = ((layout).columns + PACK - 1) / PACK;                                     \
  FOR_MY_STEPS (index, (layout).rows * row_packs, 1)                                               \
    for (long row = index / row_packs, column = (index - row * row_packs) * PACK, once = 1; once;  \
         once = 0)

// A = alpha x y' + beta A.
__kernel GROUP_SIZE(ITEMS, 1) void outer_product(VECTOR(x), VECTOR(y), real alpha, real beta,
                                                 MATRIX(a)) {
  const long columns = a_layout.columns;
  FOR_MY_MATRIX_PACKS (a_layout) {
    const vector_layout out = row_of(a_layout, row);
    const pack product = ELEMENT(x, row) * LOAD(y, column, columns);
    store_pack(a, out, column, columns,
               UPDATED(alpha, product, beta, load_pack(a, out, column, columns, 0)));
  }
}

__kernel GROUP_SIZE(ITEMS, 1) void copy_matrix(MATRIX(from), MATRIX(to)) {
  FOR_MY_MATRIX_PACKS (to_layout)
    store_pack(to, row_of(to_layout, row), column, to_layout.columns,
               load_pack(from, row_of(from_layout, row), column, to_layout.columns, 0));
}
)CL"
