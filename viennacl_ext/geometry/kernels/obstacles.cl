R"CL(
// Measures the occupied cells of each component of `joined`; see imgproc's components.cl for
// `parents`, `components` and `areas`. An item takes a cell. All is in integers, so the order of
// the atomics does not show.

// Record 0 is no obstacle's: its `cells` counts them.
typedef struct {
  uint cells;
  uint nearest; // the square of the distance, in half cells
  uint rise;    // a float's bits
  uint sum_x, sum_y;
  int left, top, right, bottom;
} obstacle_record;

// Gives each component a record, and replaces its area by that record's number.
__kernel void open_obstacles(IMAGE(const uchar, joined), int side, __global const uint* parents,
                             __global uint* areas, __global obstacle_record* records) {
  FOR_MY_PIXELS (side, side) {
    x = end_of_zeros(ROW(joined, y), x, side);
    const uint p = y * side + x;
    if (ROW(joined, y)[x] == 0 || parents[p] != p)
      continue;
    const obstacle_record fresh = {0, UINT_MAX, 0, 0, 0, side, side, 0, 0};
    areas[p] = atomic_inc(&records[0].cells) + 1;
    records[areas[p]] = fresh;
  }
}

__kernel void measure_obstacles(IMAGE(const uchar, cells), int side, __global const uint2* votes,
                                __global const uint* parents, __global const uint* components,
                                __global const uint* numbers, __global obstacle_record* records) {
  FOR_MY_PIXELS (side, side) {
    if (ROW(cells, y)[x] != OCCUPIED)
      continue;
    __global obstacle_record* own = records + numbers[components[parents[y * side + x]]];
    const int2 offset = 2 * (int2)(x, y) + 1 - side;
    atomic_inc(&own->cells);
    atomic_min(&own->nearest, (uint)(offset.x * offset.x + offset.y * offset.y));
    atomic_max(&own->rise, votes[y * side + x].y);
    atomic_add(&own->sum_x, (uint)x);
    atomic_add(&own->sum_y, (uint)y);
    atomic_min(&own->left, x);
    atomic_min(&own->top, y);
    atomic_max(&own->right, x);
    atomic_max(&own->bottom, y);
  }
}
)CL"
