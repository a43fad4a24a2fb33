R"CL(
// To and from the formats of NVIDIA's interface. Fixed-point values count 32nds of a pixel. An item
// takes an element of the output.

// NaN becomes 0.
INLINE int to_fixed(float value, int lowest, int highest) {
  return value == value ? rounded(clamped_float(32 * value, lowest, highest)) : 0;
}

__kernel void pack_flow(IMAGE(const float2, vectors), int width, int height,
                        OUTPUT_IMAGE(short2, fixed)) {
  FOR_MY_PIXELS (width, height) {
    const float2 vector = ROW(vectors, y)[x];
    const int along_x = to_fixed(vector.x, SHRT_MIN, SHRT_MAX);
    const int along_y = to_fixed(vector.y, SHRT_MIN, SHRT_MAX);
    ROW(fixed, y)[x] = (short2)(along_x, along_y);
  }
}

__kernel void unpack_flow(IMAGE(const short2, fixed), int width, int height,
                          OUTPUT_IMAGE(float2, vectors)) {
  FOR_MY_PIXELS (width, height)
    ROW(vectors, y)[x] = (float2)(ROW(fixed, y)[x].x, ROW(fixed, y)[x].y) * (1.0f / 32);
}

// The pixel in the middle of a cell of an image of `width` by `height`.
#define MIDDLE(cell, size) LESSER(grid / 2 + grid * (cell), (size)-1)
#define IN_CELL(name) ROW(name, MIDDLE(y, height))[MIDDLE(x, width)]
#define CELLS(size) (((size) + grid - 1) / grid)

__kernel void pack_disparity(IMAGE(const float, disparity), int width, int height, int grid,
                             OUTPUT_IMAGE(ushort, fixed)) {
  FOR_MY_PIXELS (CELLS(width), CELLS(height))
    ROW(fixed, y)[x] = to_fixed(IN_CELL(disparity), 0, USHRT_MAX);
}

// Each cost is the first byte of `cost_bytes`, little-endian. A `flip` of 255 makes costs of
// confidences.
__kernel void pack_costs(IMAGE(const uchar, values), int width, int height, int grid, int flip,
                         int cost_bytes, OUTPUT_IMAGE(uchar, costs)) {
  FOR_MY_PIXELS (CELLS(width), CELLS(height))
    for (int byte = 0; byte < cost_bytes; ++byte)
      ROW(costs, y)[x * cost_bytes + byte] = byte == 0 ? IN_CELL(values) ^ flip : 0;
}
)CL"
