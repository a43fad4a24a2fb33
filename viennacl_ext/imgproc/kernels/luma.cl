R"CL(
// By Rec. 601. `red` is the byte of a pixel that holds it, or -1 if the first byte is luma.
INLINE uint luma_of(__global const uchar* pixel, int red) {
  return red < 0 ? pixel[0]
                 : (299u * pixel[red] + 587u * pixel[1] + 114u * pixel[2 - red] + 500) / 1000;
}
)CL"
