R"CL(
// The end of winner-takes-all, for every matcher and variant: the sub-pixel fit and the uniqueness
// check, from a pixel's lowest sums.

// Stands for a sum that does not exist; real ones are lower.
#define NO_SUM 0xFFFF

typedef struct {
  int disparities;
  int uniqueness; // per cent by which the rival must be worse
  int subpixel;
  int flattening; // the most that smoothing adds to both neighbours of a winner
} wta_params;

// How much of the rise from the `best` sum to its `lower` and `higher` neighbour is due to
// smoothing. Where the data add little beside the noise in `best`, the paths have not settled on
// the winner and have charged less; taking it all off there would push the fractions towards a
// half.
INLINE uint smoothing_in(uint best, uint lower, uint higher, uint most) {
  const uint from_data = GREATER(higher, most) - most;
  return LESSER(from_data >= best ? lower : lower * from_data / best, most);
}

// `below` and `above` are the sums beside the winner's; `rival` is the lowest of the others.
// Gives a packed winner (conventions.cl).
INLINE uint packed_winner(wta_params prm, int winner, int best, int below, int above, int rival) {
  int disparity = winner * SIXTEENTHS;
  if (prm.subpixel && winner > 0 && winner < prm.disparities - 1) {
    // Where two lines of opposite slope through the three sums meet. `below` exceeds `best`, as a
    // tie goes to the lower disparity.
    const int tilt = below - above;
    const uint lower = LESSER(below, above) - best, higher = GREATER(below, above) - best;
    const uint slope = GREATER(higher - smoothing_in(best, lower, higher, prm.flattening), 1u);
    disparity += (SIXTEENTHS * (tilt + slope) + slope) / (2 * slope) - SIXTEENTHS / 2;
  }
  const bool ambiguous =
      (100 - prm.uniqueness) * rival < 100 * best || (prm.uniqueness > 0 && rival == best);
  const uint lead = ambiguous ? 0 : 1 + (uint)(254 * (rival - best)) / GREATER(rival, 1);
  return lead << 16 | disparity;
}
)CL"
