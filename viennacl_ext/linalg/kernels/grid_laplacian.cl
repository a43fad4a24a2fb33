R"CL(
// The weighted Laplacian of a grid, row after row. Edges that would leave the grid have a weight of
// 0, so a neighbour is simply the element 1 or `width` away.

__kernel GROUP_SIZE(ITEMS, 1) void copy_weights(VECTOR(mass), VECTOR(right), VECTOR(down),
                                                long width, long count, __global real* own_mass,
                                                __global real* own_right, __global real* own_down) {
  FOR_MY_STEPS (i, count, 1) {
    own_mass[i] = ELEMENT(mass, i);
    own_right[i] = (uint)(i + 1) % (uint)width != 0 ? ELEMENT(right, i) : 0;
    own_down[i] = i + width < count ? ELEMENT(down, i) : 0;
  }
}

#define WEIGHTS                                                                                    \
  __global real *mass, __global real *right, __global real *down, long width, long count

// y = A x. With `partials`, also leaves the partial sums of x . y.
__kernel GROUP_SIZE(ITEMS, 1) void apply_laplacian(WEIGHTS, VECTOR(x), VECTOR(y),
                                                   __global real* partials) {
  __local real shared[ITEMS];
  pack dot = 0;
  FOR_MY_PACKS (i, count) {
    const pack centre = LOAD(x, i, count);
    const pack product = LOAD_DENSE(mass, i, count) * centre +
                         LOAD_DENSE(right, i, count) * (centre - LOAD(x, i + 1, count)) +
                         LOAD_DENSE(right, i - 1, count) * (centre - LOAD(x, i - 1, count)) +
                         LOAD_DENSE(down, i, count) * (centre - LOAD(x, i + width, count)) +
                         LOAD_DENSE(down, i - width, count) * (centre - LOAD(x, i - width, count));
    STORE(y, i, count, product);
    dot += centre * product;
  }
  const real total = group_sum(shared, sum_of_lanes(dot));
  if (partials && get_local_id(0) == 0)
    partials[get_group_id(0)] = total;
}

__kernel GROUP_SIZE(ITEMS, 1) void laplacian_diagonal(WEIGHTS, VECTOR(diagonal)) {
  FOR_MY_PACKS (i, count)
    STORE(diagonal, i, count,
          LOAD_DENSE(mass, i, count) + LOAD_DENSE(right, i, count) +
              LOAD_DENSE(right, i - 1, count) + LOAD_DENSE(down, i, count) +
              LOAD_DENSE(down, i - width, count));
}
)CL"
