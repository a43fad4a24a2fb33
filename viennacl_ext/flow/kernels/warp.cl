R"CL(
// Bilinear sampling of an image of PIXEL where a flow points. An item takes a pixel.
__kernel void warp(IMAGE(const PIXEL, source), IMAGE(const float2, vectors), int grid_shift,
                   int width, int height, PIXEL outside, OUTPUT_IMAGE(PIXEL, warped)) {
  FOR_MY_PIXELS (width, height) {
    const float2 point = (float2)(x, y) + ROW(vectors, y >> grid_shift)[x >> grid_shift];
    if (!(point.x >= 0 && point.y >= 0 && point.x <= width - 1 && point.y <= height - 1)) {
      ROW(warped, y)[x] = outside;
      continue;
    }
    const int left = (int)point.x, top = (int)point.y;
    const float2 past = point - (float2)(left, top);
    // A pixel of weight 0 is not read, as it may be NaN or lie outside.
    const int right = left + (past.x > 0), bottom = top + (past.y > 0);
    const float2 first = (float2)(ROW(source, top)[left], ROW(source, bottom)[left]);
    const float2 between =
        first + past.x * ((float2)(ROW(source, top)[right], ROW(source, bottom)[right]) - first);
    ROW(warped, y)[x] = (PIXEL)(between.x + past.y * (between.y - between.x) + ROUNDING);
  }
}
)CL"
