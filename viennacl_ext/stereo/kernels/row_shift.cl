R"CL(
// Where the rows of the left image lie in the right one: stereo::row_offsets in integers, so that
// every device gives the same bits.

// The coefficients have 40 fractional bits, and multiply half pixels from the image's centre. The
// planes at hand start at row `top` of the image.
typedef struct {
  long centre, x, y, xy, yy;
  long width, height, top;
} row_shift;

#define SHIFT_BITS 5
#define SHIFT_ONE (1 << SHIFT_BITS)

// In parts of a pixel, of which it has SHIFT_ONE.
INLINE int shift_at(row_shift shift, int x, int y) {
  const int dropped_bits = 40 - SHIFT_BITS;
  const long across = 2 * x + 1 - shift.width, down = 2 * (y + shift.top) + 1 - shift.height;
  return (shift.centre + down * (shift.y + down * shift.yy) + (1L << (dropped_bits - 1)) +
          across * (shift.x + down * shift.xy)) >>
         dropped_bits;
}

INLINE int whole_shift_at(row_shift shift, int x, int y) {
  return (shift_at(shift, x, y) + SHIFT_ONE / 2) >> SHIFT_BITS;
}

// Whether row y of the planes is one of the image's.
INLINE bool is_in_image(row_shift shift, int y) {
  return y + shift.top >= 0 && y + shift.top < shift.height;
}
)CL"
