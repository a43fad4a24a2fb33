R"CL(
// A lane's share of a cell: in the volumes, in registers, and in the border rows of a strip. Only
// BUSY_LANES of a line's lanes have one; the others read the last of those, and write nothing.

#define LANE_OCTETS (RANGE / BUSY_LANES / 8)
#define LANE_PAIRS (4 * LANE_OCTETS)

// Memory is moved in the widest pieces that a lane's share allows, a cost piece for each sum piece.
#if LANE_OCTETS % 2 == 0
typedef uint2 cost_piece;
typedef uint4 sum_piece;
#else
typedef uint cost_piece;
typedef uint2 sum_piece;
#endif
#define LANE_PIECES (LANE_OCTETS * 4 / (int)sizeof(cost_piece))
#define CELL_PIECES (BUSY_LANES * LANE_PIECES)

typedef union {
  cost_piece pieces[LANE_PIECES];
  uint octets[LANE_OCTETS];
} lane_costs;

typedef union {
  sum_piece pieces[LANE_PIECES];
  uint words[2 * LANE_OCTETS];
} lane_bytes;

// Pair 4k + j holds disparities j and j + 4 of octet k, so most neighbours are whole pairs.
typedef struct {
  uint at[LANE_PAIRS];
} lane_pairs;

INLINE bool is_busy(void) {
  return BUSY_LANES == LANES || my_lane() < BUSY_LANES;
}

INLINE int my_first_piece(void) {
  return (is_busy() ? my_lane() : BUSY_LANES - 1) * LANE_PIECES;
}

INLINE lane_costs load_costs(__global const cost_piece* from) {
  lane_costs loaded;
  FOR_UP_TO (i, LANE_PIECES)
    loaded.pieces[i] = from[i];
  return loaded;
}

// The sweeps are bound by the unit that shifts and compares, so a multiplier does this shift.
INLINE uint plus_costs(uint pair, const lane_costs* costs, int i) {
  const uint nibbles = costs->octets[i / 4] >> (i & 2) * 4;
  return i % 2 ? sixteenths_added(pair, nibbles & pair_of(0xF0)) : pair + (nibbles & pair_of(15));
}

INLINE lane_bytes load_bytes(__global const sum_piece* from) {
  lane_bytes loaded;
  FOR_UP_TO (i, LANE_PIECES)
    loaded.pieces[i] = from[i];
  return loaded;
}

INLINE lane_pairs unpacked(lane_bytes packed) {
  lane_pairs values;
  FOR_UP_TO (i, LANE_PAIRS)
    values.at[i] = i % 2 ? odd_bytes(packed.words[i / 2]) : even_bytes(packed.words[i / 2]);
  return values;
}

INLINE void store_bytes(__global sum_piece* to, const lane_pairs* values) {
  lane_bytes packed;
  FOR_UP_TO (i, LANE_PAIRS / 2)
    packed.words[i] = interleaved_bytes(values->at[2 * i], values->at[2 * i + 1]);
  if (is_busy())
    FOR_UP_TO (i, LANE_PIECES)
      to[i] = packed.pieces[i];
}

INLINE void store_family_sum(__global sum_piece* to, const lane_pairs* a, const lane_pairs* b) {
  lane_pairs sum;
  FOR_UP_TO (i, LANE_PAIRS)
    sum.at[i] = capped_pair_sum(a->at[i], b->at[i], pair_of(255));
  store_bytes(to, &sum);
}

INLINE int low_disparity_of(int pair) {
  return my_lane() * 8 * LANE_OCTETS + pair / 4 * 8 + pair % 4;
}

// L at column x of a border row. Without one, any value does, as the path starts afresh.
INLINE lane_pairs load_border(__global const uchar* border, line path, int x, int width,
                              int disparities) {
  lane_pairs state;
  FOR_UP_TO (i, LANE_PAIRS)
    state.at[i] = pair_of(255);
  if (!border || path.family == 0 || x < 0 || x >= width)
    return state;
  border += border_index(path.family, x, width, disparities);
  FOR_UP_TO (i, LANE_PAIRS) {
    const int d = low_disparity_of(i);
    state.at[i] = (d < disparities ? border[d] : 255) | (d + 4 < disparities ? border[d + 4] : 255)
                                                            << 16;
  }
  return state;
}

INLINE void store_border(__global uchar* border, line path, int x, int width, int disparities,
                         const lane_pairs* state) {
  if (!border || path.family == 0 || x < 0 || x >= width)
    return;
  border += border_index(path.family, x, width, disparities);
  FOR_UP_TO (i, LANE_PAIRS) {
    const int d = low_disparity_of(i);
    if (d < disparities)
      border[d] = state->at[i];
    if (d + 4 < disparities)
      border[d + 4] = state->at[i] >> 16;
  }
}
)CL"
