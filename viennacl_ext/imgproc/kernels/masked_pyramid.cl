R"CL(
// Fills the masked parts of a pyramid by push and pull. A second pyramid, the coverage, has the
// share of each pixel that is not masked. With 0 under the mask, a level holds its unmasked mean
// times that share, and takes the rest from the level above. So nothing under the mask has any
// effect, and its outline is no edge. An item takes a pixel, margin included.

#define COVERED 65535

__kernel void apply_mask(IMAGE(const uchar, mask), int width, int height, IMAGE(ushort, level),
                         OUTPUT_IMAGE(ushort, coverage)) {
  FOR_MY_LEVEL_PIXELS (width, height) {
    const bool kept = ROW(mask, inside(y, height))[inside(x, width)];
    ROW(coverage, y)[x] = kept ? COVERED : 0;
    if (!kept)
      ROW(level, y)[x] = 0;
  }
}

// Bilinear, under the pixel (x, y) of the next finer level.
INLINE uint enlarged(IMAGE(const ushort, coarser), int x, int y) {
  const int column = x / 2 + MARGIN, beside = column + x % 2 * 2 - 1;
  __global const ushort* near = ROW(coarser, y / 2 + MARGIN);
  __global const ushort* far = ROW(coarser, y / 2 + MARGIN + y % 2 * 2 - 1);
  return (9 * near[column] + 3 * (near[beside] + far[column]) + far[beside] + 8) / 16;
}

// The top level has no `coarser`, and fades to mid-grey where next to nothing is covered.
__kernel void fill_masked(IMAGE(const ushort, coarser), IMAGE(const ushort, coverage), int width,
                          int height, IMAGE(ushort, level)) {
  const uint grey = COVERED / 2, grey_weight = COVERED / 256;
  FOR_MY_LEVEL_PIXELS (width, height) {
    const uint covered = ROW(coverage, y)[x], own = ROW(level, y)[x];
    const uint rest = coarser
                          ? enlarged(PASS_IMAGE(coarser), inside(x, width), inside(y, height))
                          : ((ulong)own * COVERED + grey * grey_weight) / (covered + grey_weight);
    ROW(level, y)[x] = LESSER(own + rest * (COVERED - covered) / COVERED, COVERED);
  }
}
)CL"
