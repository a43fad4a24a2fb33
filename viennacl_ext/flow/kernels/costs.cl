R"CL(
// The cost of moving a node by whole pixels: the Hamming distance of the census codes in the 4x4
// window round its centre, from 0 to 512.

// A node's candidates, and the costs of each.
typedef struct {
  short x[LANES], y[LANES], cost[LANES];
} candidates;

INLINE int2 window_corner(lattice l, int column, int row) {
  return (int2)(column, row) * l.stride + l.stride / 2 - 2;
}

// A window counts as inside the frame while its middle pixels touch it. That of a last node may lie
// one pixel further out, and must be able to stay where it is.
#define LOWEST_CORNER (-2)
#define HIGHEST_CORNER(size, own_corner) GREATER((size)-2, own_corner)

#if SPAN == 1

INLINE lanes window_distances(__global const uint* own, __global const uint* others, lanes offsets,
                              int pitch) {
  int sum = 0;
  FOR_EACH_LANE (i)
    sum += popcount(own[i / 4 * pitch + i % 4] ^ (others + offsets)[i / 4 * pitch + i % 4]);
  return sum;
}

#else

typedef struct __attribute__((packed, may_alias)) {
  int4 codes;
} window_row;

INLINE int16 window_at(__global const uint* corner, int pitch) {
#define WINDOW_ROW(y) ((__global const window_row*)(corner + (y)*pitch))->codes
  return (int16)(WINDOW_ROW(0), WINDOW_ROW(1), WINDOW_ROW(2), WINDOW_ROW(3));
}

// Adds neighbouring elements, of `a` and then of `b`.
INLINE int16 folded(int16 a, int16 b) {
  return (int16)(a.even, b.even) + (int16)(a.odd, b.odd);
}

// Two candidates share a word while their counts are added up.
INLINE lanes window_distances(__global const uint* own, __global const uint* others, lanes offsets,
                              int pitch) {
  const int16 wanted = window_at(own, pitch);
#define BITS_FOR(lane) count_lane_bits(wanted ^ window_at(others + ((int*)&offsets)[lane], pitch))
  int16 counts[LANES / 2];
  FOR_UP_TO (i, LANES / 2)
    counts[i] = BITS_FOR(i) + (BITS_FOR(i + LANES / 2) << 16);
  const int16 halves = folded(folded(folded(counts[0], counts[1]), folded(counts[2], counts[3])),
                              folded(folded(counts[4], counts[5]), folded(counts[6], counts[7])));
  const int8 sums = halves.even + halves.odd;
  return (int16)(sums & 0xFFFF, sums >> 16);
}

#endif

INLINE lanes match_costs(lattice l, __global const uint* codes, int direction, int2 corner,
                         lanes move_x, lanes move_y, int outside_cost) {
  const lanes x = corner.x + move_x, y = corner.y + move_y;
  const lanes is_outside = (x < LOWEST_CORNER) | (x > HIGHEST_CORNER(l.width, corner.x)) |
                           (y < LOWEST_CORNER) | (y > HIGHEST_CORNER(l.height, corner.y));
  const lanes distances = window_distances(
      codes + own_origin(l, direction) + corner.y * l.pitch + corner.x,
      codes + own_origin(l, 1 - direction), is_outside ? (lanes)0 : y * l.pitch + x, l.pitch);
  return is_outside ? (lanes)outside_cost : distances;
}
)CL"
