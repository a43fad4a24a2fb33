R"CL(
// A disparity is unknown if its pixel is masked, or the one that it matches. Either mask may be
// absent. An item takes a pixel.
__kernel void mask_disparity(IMAGE(const float, disparity), IMAGE(const uchar, left_mask),
                             IMAGE(const uchar, right_mask), int2 size,
                             OUTPUT_IMAGE(float, masked)) {
  FOR_MY_PIXELS (size.x, size.y) {
    const float value = ROW(disparity, y)[x], there = x - value + 0.5f;
    const bool hidden =
        (left_mask && !ROW(left_mask, y)[x]) ||
        (right_mask && there >= 0 && there < size.x && !ROW(right_mask, y)[(int)there]);
    ROW(masked, y)[x] = hidden ? NAN : value;
  }
}
)CL"
