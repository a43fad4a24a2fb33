R"CL(
// The end of winner-takes-all, for every matcher and variant: the sub-pixel fit and the uniqueness
// check, from a pixel's lowest sums.

// Stands for a sum that does not exist; real ones are lower.
#define NO_SUM 0xFFFF

typedef struct {
  int disparities;
  int uniqueness; // per cent by which the rival must be worse
  int subpixel;
  int flattening; // what smoothing adds to both neighbours of a winner
} wta_params;

// `below` and `above` are the sums beside the winner's; `rival` is the lowest of the others.
// Gives a packed winner (conventions.cl).
INLINE uint packed_winner(wta_params prm, int winner, int best, int below, int above, int rival) {
  int disparity = winner * SIXTEENTHS;
  if (prm.subpixel && winner > 0 && winner < prm.disparities - 1) {
    // Where two lines of opposite slope through the three sums meet. `below` exceeds `best`, as a
    // tie goes to the lower disparity.
    const int tilt = below - above;
    const int steepness = GREATER(GREATER(tilt, -tilt), 1);
    const uint slope = GREATER(GREATER(below, above) - best - prm.flattening, steepness);
    disparity += (SIXTEENTHS * (tilt + slope) + slope) / (2 * slope) - SIXTEENTHS / 2;
  }
  const bool ambiguous =
      (100 - prm.uniqueness) * rival < 100 * best || (prm.uniqueness > 0 && rival == best);
  const uint lead = ambiguous ? 0 : 1 + (uint)(254 * (rival - best)) / GREATER(rival, 1);
  return lead << 16 | disparity;
}
)CL"
