R"CL(
// A span is SPAN neighbouring pixels of a row, each of 16 bits: one pixel on a GPU, a vector on a
// CPU. A filter written on spans serves both. It must not let a value leave 0..65535.
//
// load_<type>(row, x, width) repeats the row's end pixels beyond it, and keeps a pixel's low 16
// bits. store_<type>(row, x, width, value) takes 0 <= x < width and stops at the row's end.

#if SPAN == 1

typedef uint span;
#define REVERSED(value) (value)
#define ANY(condition) (condition)

#define DEFINE_SPAN_ACCESS(T)                                                                      \
  INLINE span load_##T(__global const T* row, int x, int width) {                                  \
    return (ushort)row[clamp(x, 0, width - 1)];                                                    \
  }                                                                                                \
  INLINE void store_##T(__global T* row, int x, int width, span value) {                           \
    row[x] = (T)value;                                                                             \
  }

#elif SPAN == 16

typedef ushort16 span;
#define REVERSED(value) (value).sFEDCBA9876543210
#define ANY(condition) any_set(as_ulong4(condition))

INLINE bool any_set(ulong4 bits) {
  return (bits.x | bits.y | bits.z | bits.w) != 0;
}

// PoCL's convert_…() and vload16() go element by element.
#ifdef __clang__
#define CONVERTED(T, value) __builtin_convertvector(value, T)
#else
#define CONVERTED(T, value) convert_##T(value)
#endif

#define DEFINE_SPAN_ACCESS(T)                                                                      \
  typedef struct __attribute__((packed, may_alias)) {                                              \
    T##16 pixels;                                                                                  \
  } unaligned_##T;                                                                                 \
  __attribute__((noinline, cold)) void load_edge_##T(__global const T* row, int x, int width,      \
                                                     span* value) {                                \
    for (int i = 0; i < SPAN; ++i)                                                                 \
      ((ushort*)value)[i] = (ushort)row[GREATER(0, LESSER(x + i, width - 1))];                     \
  }                                                                                                \
  INLINE span load_##T(__global const T* row, int x, int width) {                                  \
    if (x >= 0 && x + SPAN <= width)                                                               \
      return CONVERTED(ushort16, ((__global const unaligned_##T*)(row + x))->pixels);              \
    span value;                                                                                    \
    load_edge_##T(row, x, width, &value);                                                          \
    return value;                                                                                  \
  }                                                                                                \
  INLINE void store_##T(__global T* row, int x, int width, span value) {                           \
    if (x + SPAN <= width)                                                                         \
      ((__global unaligned_##T*)(row + x))->pixels = CONVERTED(T##16, value);                      \
    else                                                                                           \
      for (int i = 0; i < width - x; ++i)                                                          \
        row[x + i] = (T)((ushort*)&value)[i];                                                      \
  }

#endif

DEFINE_SPAN_ACCESS(uchar)
DEFINE_SPAN_ACCESS(ushort)
DEFINE_SPAN_ACCESS(uint)

// The span dx from x. A filter with many taps is much faster if it is inlined twice, once with
// `inner` true for where FAR_FROM_ENDS.
#define TAP(T, row, x, dx, width, inner)                                                           \
  ((inner) ? load_##T((row) + (x) + (dx), 0, SPAN) : load_##T(row, (x) + (dx), width))
#define FAR_FROM_ENDS(x, reach, width) ((x) >= (reach) && (x) + SPAN + (reach) <= (width))

INLINE span span_min(span a, span b) {
  return LESSER(a, b);
}

INLINE span span_max(span a, span b) {
  return GREATER(a, b);
}

INLINE span span_distance(span a, span b) {
  return span_max(a, b) - span_min(a, b);
}

// The row at y, or the nearest one inside the image.
#define CLAMPED_ROW(name, y, height) ROW(name, GREATER(0, LESSER(y, (height)-1)))

// Declares x and y, the first pixel of this item's span, and ends items beyond the image.
#define FOR_MY_SPAN(width, height)                                                                 \
  const int x = get_global_id(0) * SPAN;                                                           \
  const int y = get_global_id(1);                                                                  \
  if (x >= (width) || y >= (height))                                                               \
  return

// For work that goes pixel by pixel: declares y and loops over this item's x, which on a CPU is a
// whole row, so that the row's addresses are worked out once.
#if SPAN == 1
// Plainly one turn: out of what may be a loop, a compiler hoists more than the registers hold.
#define FOR_MY_PIXELS(width, height)                                                               \
  for (int y = get_global_id(1), x = get_global_id(0), is_mine = x < (width) && y < (height);      \
       is_mine; is_mine = 0)
#else
#define FOR_MY_PIXELS(width, height)                                                               \
  for (int y = get_global_id(1), x = 0, end_of_mine = y < (height) ? (width) : 0; x < end_of_mine; \
       ++x)
#endif

// For such a loop over a mask that is mostly 0: on a CPU the last x of the whole spans of zeros
// that start at x, and else x.
INLINE int end_of_zeros(__global const uchar* row, int x, int width) {
  int end = x;
  while (SPAN > 1 && x % SPAN == 0 && end + SPAN <= width && !ANY(load_uchar(row + end, 0, SPAN)))
    end += SPAN;
  return GREATER(x, end - 1);
}
)CL"
