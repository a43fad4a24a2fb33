R"CL(
// What smoothing a disparity needs round the solver.

// The least of the known disparities and of their negatives, in sixteenths. The items of a row take
// its pixels in turn.
__kernel void find_extremes(IMAGE(const float, disparity), int width, __global int* least) {
  int lowest = INT_MAX, lowest_negated = INT_MAX;
  for (int x = get_global_id(0); x < width; x += get_global_size(0)) {
    const float value = ROW(disparity, get_global_id(1))[x];
    if (!isnan(value)) {
      lowest = LESSER(lowest, (int)(value * SIXTEENTHS));
      lowest_negated = LESSER(lowest_negated, -(int)(value * SIXTEENTHS));
    }
  }
  atomic_min(least, lowest);
  atomic_min(least + 1, lowest_negated);
}

// Unknown pixels stay so. The exact solution lies between the extremes, and one that strayed just
// below 0 would not fit a KITTI PNG. An item takes a pixel.
__kernel void accept_smoothed(IMAGE(const float, smoothed), int2 size, float lowest, float highest,
                              IMAGE(float, disparity)) {
  FOR_MY_PIXELS (size.x, size.y)
    if (!isnan(ROW(disparity, y)[x]))
      ROW(disparity, y)[x] = clamp(ROW(smoothed, y)[x], lowest, highest);
}
)CL"
