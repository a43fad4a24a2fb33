R"CL(
// Decides about what is small in a mask that a wide majority has cleaned. A leaf that sways and an
// edge that shakes look like the background near them; an object stands out from all of it.

#define STANDS_OUT 2 // tolerances
#define RING 2 // times the wide radius: what is large shows on a ring this far from its pixels,
#define LEAST_ON_RING 2 // at this many of eight places

#define MOVED_AT(u, v) (WIDENED(load_uchar(CLAMPED_ROW(moved, v, size.y), u, size.x)) & 1)

// An item takes a span. `moved` is the mask before the majority. There may be no chroma.
__kernel void keep_details(IMAGE(const uchar, moved), IMAGE(const uchar, grey),
                           IMAGE(const ushort, chroma), IMAGE(const ushort, states), int2 size,
                           int tolerance, int radius, int reach, IMAGE(uchar, cleaned)) {
  FOR_MY_SPAN(size.x, size.y);
  const span own = load_uchar(ROW(moved, y), x, size.x);
  const span before = load_uchar(ROW(cleaned, y), x, size.x);
  if (!ANY((own | before) != (span)0))
    return;
  const number none = 0;
  const number seen = WIDENED(load_uchar(ROW(grey, y), x, size.x)) << FRACTION;
  const number seen_chroma = chroma ? WIDENED(load_ushort(ROW(chroma, y), x, size.x)) : none;
  const int least_distance = STANDS_OUT * tolerance << FRACTION;
  number stands_out = WIDENED(own) != 0;
  for (int down = -reach; down <= reach; down += reach)
    for (int u = x - reach; u <= x + reach; u += reach) {
      const int v = WITHIN(y + down, 0, size.y - 1);
      const number level = WIDENED(load_ushort(STATE_ROW(v, 0), u, size.x));
      const number tint = chroma ? WIDENED(load_ushort(STATE_ROW(v, CHROMAS), u, size.x)) : none;
      stands_out &= distance_of(seen, seen_chroma, level, tint) > least_distance;
    }

  number votes = 0, on_ring = -(WIDENED(own) & 1);
  for (int v = y - radius; v <= y + radius; ++v)
    for (int u = x - radius; u <= x + radius; ++u)
      votes += MOVED_AT(u, v);
  for (int down = -1; down <= 1; ++down)
    for (int across = -1; across <= 1; ++across)
      on_ring += MOVED_AT(x + across * RING * reach, y + down * RING * reach);
  const number is_detail = stands_out & (2 * votes > (2 * radius + 1) * (2 * radius + 1));
  const number is_large = (WIDENED(before) != 0) & (on_ring >= LEAST_ON_RING);
  store_uchar(ROW(cleaned, y), x, size.x, NARROWED(is_detail | is_large ? none + WHITE : none));
}
)CL"
