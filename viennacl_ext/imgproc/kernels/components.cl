R"CL(
// Connected components. In a 16-bit image, pixels side by side or above one another belong together
// if neither is BACKGROUND and they differ by at most `tolerance`. With OF_MASK, the image is of
// bytes, 0 is background, and pixels that share only a corner belong together too.
//
// Union-find, in which a parent always has a lower index than its child. Each tile is first solved
// in local memory into parts, so that only parts meet in global memory. A part is known by its
// first pixel, and a component by its first part.

#define BACKGROUND 0xFFFF
#define TILE_WIDTH 32 // the bits of a uint
#define TILE_PIXELS (TILE_WIDTH * TILE_HEIGHT)

#if OF_MASK
typedef uchar pixel;
#define VALUE_AT(x, y) (ROW(image, y)[x] == 0 ? BACKGROUND : 0)
#else
typedef ushort pixel;
#define VALUE_AT(x, y) ROW(image, y)[x]
#endif

INLINE bool joined(int a, int b, int tolerance) {
  return (a != BACKGROUND) & (b != BACKGROUND) & (a - b <= tolerance) & (b - a <= tolerance);
}

// Hangs the higher of two nodes below the lower. If it had a parent already, that is next. Paths
// shorten on the way, and the loop ends where the two meet, usually far from the root.
#define DEFINE_UNITE(name, space, exchange_min)                                                    \
  INLINE void name(space uint* parents, uint a, uint b) {                                          \
    while (a != b) {                                                                               \
      const uint higher = GREATER(a, b);                                                           \
      b = LESSER(a, b);                                                                            \
      a = exchange_min(&parents[higher], b);                                                       \
      if (a == higher)                                                                             \
        return;                                                                                    \
    }                                                                                              \
  }

// A lone item needs no atomics, and on a CPU they are slow.
#if ITEMS == 1
INLINE uint tile_min(__local uint* held, uint offered) {
  const uint old = *held;
  *held = LESSER(old, offered);
  return old;
}
#define TILE_ADD(address, amount) (*(address) += (amount))
#define FOR_MY_TILE_PIXELS(x, y, columns, rows)                                                    \
  for (uint y = 0; y < (rows); ++y)                                                                \
    for (uint x = 0; x < (columns); ++x)
#else
#define tile_min atomic_min
#define TILE_ADD atomic_add
#define FOR_MY_TILE_PIXELS(x, y, columns, rows)                                                    \
  for (uint x = get_local_id(0) % TILE_WIDTH, y = get_local_id(0) / TILE_WIDTH;                    \
       x < (columns) && y < (rows); y += ITEMS / TILE_WIDTH)
#endif

DEFINE_UNITE(unite_in_tile, __local, tile_min)
DEFINE_UNITE(unite_parts, __global, atomic_min)

// A row of a tile as bits, the lowest for its first pixel.
typedef struct {
  uint foreground;
  uint joined_left;
  uint joined_up;
} row_bits;

INLINE uint highest_bit(uint bits) {
  return 31 - clz(bits);
}

// The first pixel of the run of joined pixels that x is in.
INLINE uint run_start(row_bits row, uint x) {
  return highest_bit(~row.joined_left & ((2u << x) - 1));
}

#define FOR_EACH_BIT(x, bits)                                                                      \
  for (uint left_over = (bits), x; left_over != 0 && (x = highest_bit(left_over), true);           \
       left_over ^= 1u << x)
#define FOR_MY(i, count) for (uint i = get_local_id(0); i < (count); i += ITEMS)

// Unites the runs of row y with those above that they touch only at a corner.
INLINE void unite_corners_in_tile(__local uint* links, uint y, row_bits row, row_bits above) {
  const uint only_here = row.foreground & ~above.foreground;
  const uint only_above = above.foreground & ~row.foreground;
  FOR_EACH_BIT (x, only_here & only_above << 1)
    unite_in_tile(links, y * TILE_WIDTH + x, (y - 1) * TILE_WIDTH + run_start(above, x - 1));
  FOR_EACH_BIT (x, only_here & only_above >> 1)
    unite_in_tile(links, y * TILE_WIDTH + run_start(row, x), (y - 1) * TILE_WIDTH + x + 1);
}

// Gives each pixel its part as parent, and each part its area; other pixels get an area of 0. The
// background of a mask is left unwritten. A work-group takes a tile. Only the first pixels of runs
// are nodes, and an item takes a row's runs.
__kernel GROUP_SIZE(ITEMS, 1) void label_tiles(IMAGE(const pixel, image), int width, int height,
                                               int tolerance, __global uint* restrict parents,
                                               __global uint* restrict areas) {
  // With a row above and a column to the left, and an odd pitch in words to spread the banks.
  __local ushort values[TILE_HEIGHT + 1][TILE_WIDTH + 2];
  __local row_bits rows[TILE_HEIGHT];
  __local uint links[TILE_PIXELS], counts[TILE_PIXELS];
  __local ushort parts[TILE_PIXELS];
  const uint left = get_group_id(0) * TILE_WIDTH;
  const uint top = get_group_id(1) * TILE_HEIGHT;
  const uint columns = LESSER(TILE_WIDTH, width - left);
  const uint tile_rows = LESSER(TILE_HEIGHT, height - top);
  const uint origin = top * width + left;

#if OF_MASK && ITEMS == 1
  span seen = 0;
  for (uint y = 0; y < tile_rows; ++y)
    for (uint x = 0; x < TILE_WIDTH; x += SPAN)
      seen |= load_uchar(ROW(image, top + y), left + x, width);
  if (!ANY(seen))
    return;
#endif
  FOR_MY (i, (TILE_HEIGHT + 1) * (TILE_WIDTH + 2))
    ((__local ushort*)values)[i] = BACKGROUND;
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_MY_TILE_PIXELS (x, y, columns, tile_rows)
    values[y + 1][x + 1] = VALUE_AT(left + x, top + y);
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_MY (y, tile_rows) {
    row_bits row = {0, 0, 0};
    const bool is_empty = OF_MASK && SPAN > 1 &&
                          end_of_zeros((__global const uchar*)ROW(image, top + y) + left, 0,
                                       columns) == TILE_WIDTH - 1;
    for (uint x = 0; x < TILE_WIDTH && !is_empty; ++x) {
      const int value = values[y + 1][x + 1];
      row.foreground |= (uint)(value != BACKGROUND) << x;
      row.joined_left |= (uint)joined(value, values[y + 1][x], tolerance) << x;
      row.joined_up |= (uint)joined(value, values[y][x + 1], tolerance) << x;
    }
    rows[y] = row;
    FOR_EACH_BIT (x, row.foreground & ~row.joined_left) {
      links[y * TILE_WIDTH + x] = y * TILE_WIDTH + x;
      counts[y * TILE_WIDTH + x] = 0;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_MY (y, tile_rows) {
    const row_bits row = rows[y], above = rows[GREATER(y, 1) - 1];
    const uint united_already = row.joined_up << 1 & row.joined_left & above.joined_left;
    FOR_EACH_BIT (x, row.joined_up & ~united_already)
      unite_in_tile(links, y * TILE_WIDTH + run_start(row, x),
                    (y - 1) * TILE_WIDTH + run_start(above, x));
    if (OF_MASK)
      unite_corners_in_tile(links, y, row, above);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_MY (y, tile_rows) {
    const row_bits row = rows[y];
    FOR_EACH_BIT (last, row.foreground & ~(row.joined_left >> 1)) {
      const uint first = run_start(row, last);
      uint part = y * TILE_WIDTH + first;
      while (links[part] != part)
        part = links[part];
      parts[y * TILE_WIDTH + first] = part;
      TILE_ADD(&counts[part], last + 1 - first);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_MY_TILE_PIXELS (x, y, columns, tile_rows) {
    const row_bits row = rows[y];
    if (OF_MASK && ITEMS == 1 && row.foreground >> x == 0)
      break;
    const uint own = y * TILE_WIDTH + x;
    const bool foreground = row.foreground >> x & 1;
    if (OF_MASK && !foreground)
      continue;
    const uint part = foreground ? parts[y * TILE_WIDTH + run_start(row, x)] : own;
    parents[(ulong)origin + y * width + x] = origin + part / TILE_WIDTH * width + part % TILE_WIDTH;
    areas[(ulong)origin + y * width + x] = foreground && part == own ? counts[own] : 0;
  }
}

// The parents are read atomically, because a pixel that is a part may be changing.
INLINE void unite_pixels(__global uint* parents, uint width, int2 a, int2 b) {
  unite_parts(parents, atomic_or(&parents[a.y * width + a.x], 0),
              atomic_or(&parents[b.y * width + b.x], 0));
}

// An item takes a pixel on the top or left edge of a tile.
__kernel void join_tiles(IMAGE(const pixel, image), int width, int height, int tolerance,
                         __global uint* parents) {
  const int place = get_global_id(0) % (TILE_WIDTH + TILE_HEIGHT);
  const bool on_top = place >= TILE_HEIGHT;
  const int along = on_top ? place - TILE_HEIGHT : place;
  const int x = get_global_id(0) / (TILE_WIDTH + TILE_HEIGHT) * TILE_WIDTH + (on_top ? along : 0);
  const int y = get_global_id(1) * TILE_HEIGHT + (on_top ? 0 : along);
  if (x >= width || y >= height || (on_top ? y : x) == 0)
    return;
  const int2 step = (int2)(on_top, !on_top), other = (int2)(x, y) - step.yx;
  const int own = VALUE_AT(x, y), across = VALUE_AT(other.x, other.y);
  if (joined(own, across, tolerance)) {
    const int2 back = along == 0 ? 0 : step;
    const int own_before = VALUE_AT(x - back.x, y - back.y);
    const int across_before = VALUE_AT(other.x - back.x, other.y - back.y);
    if (along == 0 ||
        !(joined(own_before, across_before, tolerance) && joined(own, own_before, tolerance) &&
          joined(across, across_before, tolerance)))
      unite_pixels(parents, width, (int2)(x, y), other);
  } else if (OF_MASK && own != BACKGROUND) {
    for (int side = -1; side <= 1; side += 2) {
      const int2 corner = other + side * step;
      if (corner.x >= 0 && corner.y >= 0 && corner.x < width && corner.y < height &&
          VALUE_AT(corner.x, corner.y) != BACKGROUND)
        unite_pixels(parents, width, (int2)(x, y), corner);
    }
  }
}

// Notes each part's component, and adds its area to that.
__kernel void total_areas(IMAGE(const pixel, image), __global const uint* parents, int width,
                          int height, __global uint* areas, __global uint* components) {
  FOR_MY_PIXELS (width, height) {
#if OF_MASK
    x = end_of_zeros(ROW(image, y), x, width);
    if (ROW(image, y)[x] == 0)
      continue;
#endif
    const uint p = y * (uint)width + x;
    if (parents[p] == p) {
      components[p] = p;
    } else if (areas[p] != 0) {
      uint root = parents[p];
      while (parents[root] != root)
        root = parents[root];
      components[p] = root;
      atomic_add(&areas[root], areas[p]);
    }
  }
}

__kernel void erase_small(__global const uint* parents, __global const uint* components,
                          __global const uint* areas, int width, int height, uint largest_erased,
                          __global ushort* restrict image) {
  FOR_MY_PIXELS (width, height) {
    const uint p = y * (uint)width + x;
    image[p] |= areas[components[parents[p]]] <= largest_erased ? BACKGROUND : 0;
  }
}
)CL"
