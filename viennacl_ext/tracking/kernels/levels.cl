R"CL(
// What the kernels of tracking::background_model share.
//
// A row of the frame has PLANES rows of state: LEVELS grey levels in 256ths, the heaviest first;
// their weights in 65535ths; their chroma; and twice the mean distance of what the first has
// matched, plus 1 while the pixel shows a newcomer.
//
// Chroma is half of red less luma in the high byte, and of blue less luma in the low one. It is
// stored as signed bytes, so grey is 0.

#define WEIGHTS LEVELS
#define CHROMAS (2 * LEVELS)
#define SPREAD (3 * LEVELS)
#define STATE_ROW(y, plane) ROW(states, PLANES*(y) + (plane))

#define FRACTION 8 // bits of a level
#define WHITE 255
#define CLIPPED 250  // from this grey on, the scene may be brighter than it looks
#define GAIN_BITS 10 // of the fraction of a gain
#define UNIT_GAIN (1 << GAIN_BITS)

// Each row of the frame has two rows of marks, which are 0 or 1.
#define HELD_ROW(y) ROW(marks, 2 * (y))
#define GHOST_ROW(y) ROW(marks, 2 * (y) + 1)

#define RED_OF(chroma) ((((chroma) >> 8) ^ 128) - 128)
#define BLUE_OF(chroma) ((((chroma)&255) ^ 128) - 128)
#define CHROMA_OF(red, blue) (((red)&255) << 8 | ((blue)&255))
#define MOST_CHROMA 127

#define WITHIN(value, least, most) LESSER(GREATER(value, least), most)
)CL"
