R"CL(
// An item takes one byte of an image without gaps from an array of rows, columns and channels.
// `strides` are the bytes between neighbours along those three axes, and may be negative.

__kernel void gather(__global const uchar* array, long origin, long4 strides, int channels,
                     int element_bytes, int2 size, OUTPUT_IMAGE(uchar, bytes)) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= size.x || y >= size.y)
    return;
  const int element = x / element_bytes;
  ROW(bytes, y)
  [x] = array[origin + y * strides.x + element / channels * strides.y +
              element % channels * strides.z + x % element_bytes];
}
)CL"
