R"CL(
// Reductions of a vector to a number. A partial result is a real4, of which only the 2-norm needs
// more than x.

// As detail::reduction.
enum { DOT, SUM, NORM_1, NORM_2, NORM_INF, MAXIMUM, MINIMUM };

// Unlike fmax, lets NaN through.
#define HIGHER(a, b) (((a) > (b)) | ((a) != (a)) ? (a) : (b))

// Squares would overflow or vanish beyond these, so such elements are scaled and summed apart.
#if REAL_BYTES == 4
#define LARGE 0x1p+45f
#define SMALL 0x1p-45f
#define RESCALE 0x1p+86f
#else
#define LARGE 0x1p+480
#define SMALL 0x1p-480
#define RESCALE 0x1p+600
#endif

DEFINE_GROUP_REDUCTION(group_sum4, real4, ADDED)
DEFINE_GROUP_REDUCTION(group_highest4, real4, HIGHER)

INLINE bool is_extremum(int kind) {
  return kind >= NORM_INF;
}

// The minimum is found as the maximum of the negated elements.
INLINE real4 reduce_my_share(int kind, VECTOR(x), VECTOR(y), long count) {
  const real neutral = kind == MAXIMUM ? -INFINITY : kind == MINIMUM ? INFINITY : 0;
  pack total = (pack)(is_extremum(kind) ? -INFINITY : 0), small = 0, large = 0;
  FOR_MY_PACKS (i, count) {
    const pack value = load_pack(PASS_VECTOR(x), i, count, neutral);
    const pack size = value < (pack)0 ? -value : value;
    if (kind == DOT) {
      total += value * LOAD(y, i, count);
    } else if (kind == SUM || kind == NORM_1) {
      total += kind == SUM ? value : size;
    } else if (kind == NORM_2) {
      const pack raised = size < (pack)SMALL ? size * RESCALE : (pack)0;
      const pack lowered = size > (pack)LARGE ? size * (1 / RESCALE) : (pack)0;
      const pack plain = (size < (pack)SMALL) | (size > (pack)LARGE) ? (pack)0 : size;
      small += raised * raised;
      large += lowered * lowered;
      total += plain * plain;
    } else {
      const pack offered = kind == NORM_INF ? size : kind == MAXIMUM ? value : -value;
      total = HIGHER(offered, total);
    }
  }
  if (!is_extremum(kind))
    return (real4)(sum_of_lanes(total), sum_of_lanes(small), sum_of_lanes(large), 0);
  const pack_lanes lanes = {total};
  real highest = -INFINITY;
  FOR_LANE (lane)
    highest = HIGHER(lanes.at[lane], highest);
  return (real4)highest;
}

INLINE real finished(int kind, real4 total) {
  if (kind != NORM_2)
    return kind == MINIMUM ? -total.x : total.x;
  const real ordinary = hypot(sqrt(total.x), sqrt(total.y) * (1 / RESCALE));
  return total.x != total.x ? total.x : hypot(ordinary, sqrt(total.z) * RESCALE);
}

// Each kind gets a loop of its own.
#define IF_KIND(constant)                                                                          \
  if (kind == constant)                                                                            \
  mine = reduce_my_share(constant, PASS_VECTOR(x), PASS_VECTOR(y), count)

// A lone group writes the result; several leave partials for the kernel's finish_ twin.
#define DEFINE_REDUCTION(name, group_reduction, COMBINE, neutral, CHOOSE_LOOP)                     \
  __kernel GROUP_SIZE(ITEMS, 1) void name(int kind, VECTOR(x), VECTOR(y), long count,              \
                                          __global real4* partials, __global real* result) {       \
    __local real4 shared[ITEMS];                                                                   \
    real4 mine = 0;                                                                                \
    CHOOSE_LOOP;                                                                                   \
    mine = group_reduction(shared, mine);                                                          \
    if (get_local_id(0) == 0 && get_num_groups(0) == 1)                                            \
      *result = finished(kind, mine);                                                              \
    else if (get_local_id(0) == 0)                                                                 \
      partials[get_group_id(0)] = mine;                                                            \
  }                                                                                                \
  __kernel GROUP_SIZE(ITEMS, 1) void finish_##name(int kind, __global const real4* partials,       \
                                                   int count, __global real* result) {             \
    __local real4 shared[ITEMS];                                                                   \
    real4 mine = neutral;                                                                          \
    FOR_MY_SHARE (i, count)                                                                        \
      mine = COMBINE(partials[i], mine);                                                           \
    mine = group_reduction(shared, mine);                                                          \
    if (get_local_id(0) == 0)                                                                      \
      *result = finished(kind, mine);                                                              \
  }

DEFINE_REDUCTION(sums, group_sum4, ADDED, 0, IF_KIND(DOT); IF_KIND(SUM); IF_KIND(NORM_1);
                 IF_KIND(NORM_2))
DEFINE_REDUCTION(extrema, group_highest4, HIGHER, -INFINITY, IF_KIND(NORM_INF); IF_KIND(MAXIMUM);
                 IF_KIND(MINIMUM))
)CL"
