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

INLINE int window_distance(__global const uint* a, __global const uint* b, int pitch) {
  int sum = 0;
  FOR_EACH_LANE (i)
    sum += popcount(a[i / 4 * pitch + i % 4] ^ b[i / 4 * pitch + i % 4]);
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

INLINE int window_distance(__global const uint* a, __global const uint* b, int pitch) {
  const int16 bits = count_lane_bits(window_at(a, pitch) ^ window_at(b, pitch));
  const int8 half_sums = bits.lo + bits.hi;
  const int4 sums = half_sums.lo + half_sums.hi;
  return (sums.x + sums.z) + (sums.y + sums.w);
}

#endif

INLINE int match_cost(lattice l, __global const uint* codes, int direction, int2 corner, int2 move,
                      int outside_cost) {
  const int2 target = corner + move;
  if (target.x < LOWEST_CORNER || target.x > HIGHEST_CORNER(l.width, corner.x) ||
      target.y < LOWEST_CORNER || target.y > HIGHEST_CORNER(l.height, corner.y))
    return outside_cost;
  return window_distance(codes + own_origin(l, direction) + corner.y * l.pitch + corner.x,
                         codes + own_origin(l, 1 - direction) + target.y * l.pitch + target.x,
                         l.pitch);
}
)CL"
