R"CL(
// The chroma of a frame whose pixels are `step` SAMPLEs each, with red at `red`. `grey` is its
// mirrored luma in 8 bits. An item takes a pixel of the result.
__kernel void to_chroma(IMAGE(const SAMPLE, frame), int step, int red, IMAGE(const uchar, grey),
                        int2 size, int2 mirror, OUTPUT_IMAGE(ushort, chroma)) {
  FOR_MY_PIXELS (size.x, size.y) {
    __global const SAMPLE* pixel =
        ROW(frame, mirror.y ? size.y - 1 - y : y) + (mirror.x ? size.x - 1 - x : x) * step;
    const int shown = ROW(grey, y)[x];
    int reddish = pixel[red] - shown, bluish = pixel[2 - red] - shown;
    if (sizeof(SAMPLE) > 1) {
      // Deep colours shrink as their luma did.
      const int luma = luma_of(pixel, red);
      reddish = (pixel[red] - luma) * shown / GREATER(luma, 1);
      bluish = (pixel[2 - red] - luma) * shown / GREATER(luma, 1);
    }
    ROW(chroma, y)
    [x] = CHROMA_OF(WITHIN(reddish / 2, -MOST_CHROMA, MOST_CHROMA),
                    WITHIN(bluish / 2, -MOST_CHROMA, MOST_CHROMA));
  }
}
)CL"
