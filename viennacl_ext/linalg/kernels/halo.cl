R"CL(
// One part's rows of a divided matrix. Columns from `own_width` on are ghosts, the unknowns of
// other parts. The entries in them are `far`: a small matrix of its own, whose row i is row
// `rows[i]`.

// Counts them, and lists them in any order if there is a place to.
LINE_KERNEL list_far_entries(SPARSE(a), long rows, uint own_width, __global uint* count,
                             __global uint4* restrict places, __global real* restrict values) {
  FOR_MY_STEPS (row, rows, 1)
    FOR_ENTRIES (k, a, row) {
      if (a_columns[k] < own_width)
        continue;
      const uint next = atomic_inc(count);
      if (places)
        places[next] = (uint4)(k, row, a_columns[k], next), values[next] = a_values[k];
    }
}

// Puts them into the matrix, or zeros in their places, which leaves the part's own block. A zero
// takes the column of the entry before, so that a sorted row stays so.
LINE_KERNEL set_far_entries(SPARSE(far), __global const uint* rows, long count, uint own_width,
                            __global const uint* places, int is_attached,
                            __global const uint* starts, __global uint* restrict columns,
                            __global real* restrict values) {
  FOR_MY_STEPS (i, count, 1)
    FOR_ENTRIES (k, far, i) {
      const uint place = places[k];
      columns[place] = is_attached               ? far_columns[k]
                       : place > starts[rows[i]] ? columns[place - 1]
                                                 : LESSER(rows[i], own_width - 1);
      values[place] = is_attached ? far_values[k] : 0;
    }
}

// Completes a product with the own block: y += alpha D far ghosts, where D may be null.
LINE_KERNEL add_far_products(SPARSE(far), __global const uint* rows, long count, uint own_width,
                             __global const real* ghosts, real alpha, __global const real* scales,
                             VECTOR(y)) {
  FOR_MY_STEPS (i, count, 1) {
    real sum = 0;
    FOR_ENTRIES (k, far, i)
      sum += far_values[k] * ghosts[far_columns[k] - own_width];
    ELEMENT(y, rows[i]) += alpha * (scales ? scales[rows[i]] * sum : sum);
  }
}
)CL"
