R"CL(
// What all kernels of the linear algebra stand on.
//
// Elements move in packs of PACK: 16 bytes on a GPU, a vector register or two on a CPU. On a GPU,
// groups have ITEMS items and neighbouring items take neighbouring packs; on a CPU, ITEMS is 1 and
// an item takes one stretch. Sums always add in an order fixed by the launch's shape.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTED(a, b) a##b
#define WIDENED(T, count) PASTED(T, count)
typedef REAL real;
typedef WIDENED(REAL, 4) real4;
typedef WIDENED(REAL, PACK) pack;
typedef union {
  pack whole;
  real at[PACK];
} pack_lanes;

// Element i of a vector is at start + i * stride of its buffer.
typedef struct {
  ulong start;
  long stride;
} vector_layout;

#define VECTOR(name) __global real *name, vector_layout name##_layout
#define PASS_VECTOR(name) name, name##_layout
#define ELEMENT(name, i) (name)[name##_layout.start + (i)*name##_layout.stride]

INLINE vector_layout dense(void) {
  const vector_layout layout = {0, 1};
  return layout;
}

#define FOR_LANE(lane) FOR_UP_TO (lane, PACK)

#if ITEMS == 1
typedef struct __attribute__((packed, may_alias)) {
  pack whole;
} stored_pack;
#define CAN_MOVE_WHOLE(index) true
// Unrolled, each lane's address would become a variable that the loop round it must keep up.
#define FOR_SCATTERED(lane) _Pragma("unroll 1") for (int lane = 0; lane < PACK; ++lane)
#define FOR_MY_STEPS(i, count, step)                                                               \
  for (long share = (((count) + (step)-1) / (step) + get_global_size(0) - 1) /                     \
                    get_global_size(0) * (step),                                                   \
            i = get_global_id(0) * share, end_of_mine = LESSER(i + share, (long)(count));          \
       i < end_of_mine; i += (step))
#else
typedef struct __attribute__((may_alias)) {
  pack whole;
} stored_pack;
#define CAN_MOVE_WHOLE(index) ((index) % PACK == 0)
#define FOR_SCATTERED FOR_LANE
#define FOR_MY_STEPS(i, count, step)                                                               \
  for (long i = get_global_id(0) * (step); i < (count); i += get_global_size(0) * (step))
#endif
#define FOR_MY_PACKS(i, count) FOR_MY_STEPS (i, count, PACK)

INLINE bool is_whole_pack(vector_layout layout, long i, long count) {
  return layout.stride == 1 && i >= 0 && i + PACK <= count && CAN_MOVE_WHOLE(layout.start + i);
}

// Elements i and on; `filler` stands for those outside 0..count-1.
INLINE pack load_pack(VECTOR(x), long i, long count, real filler) {
  if (is_whole_pack(x_layout, i, count))
    return ((__global const stored_pack*)(x + x_layout.start + i))->whole;
  pack_lanes loaded;
  FOR_SCATTERED (lane)
    loaded.at[lane] = i + lane >= 0 && i + lane < count ? ELEMENT(x, i + lane) : filler;
  return loaded.whole;
}

INLINE void store_pack(VECTOR(x), long i, long count, pack value) {
  if (is_whole_pack(x_layout, i, count)) {
    ((__global stored_pack*)(x + x_layout.start + i))->whole = value;
    return;
  }
  const pack_lanes stored = {value};
  FOR_SCATTERED (lane)
    if (i + lane < count)
      ELEMENT(x, i + lane) = stored.at[lane];
}

#define LOAD(x, i, count) load_pack(PASS_VECTOR(x), i, count, 0)
#define STORE(x, i, count, value) store_pack(PASS_VECTOR(x), i, count, value)
#define LOAD_DENSE(x, i, count) load_pack(x, dense(), i, count, 0)
#define STORE_DENSE(x, i, count, value) store_pack(x, dense(), i, count, value)

INLINE real sum_of_lanes(pack value) {
  const pack_lanes lanes = {value};
  real sum = 0;
  FOR_LANE (lane)
    sum += lanes.at[lane];
  return sum;
}

// name(shared, value, lanes) combines the values of each `lanes` neighbouring items, a power of
// two, and gives all of them the result. Every item of the group must call it. The number of
// barriers is fixed, because PoCL 3.1 miscompiles a branch that follows a loop of them that may not
// run.
#define DEFINE_TEAM_REDUCTION(name, T, COMBINE)                                                    \
  INLINE T name(__local T* shared, T value, uint lanes) {                                          \
    if (ITEMS == 1)                                                                                \
      return value;                                                                                \
    const uint item = get_local_id(0);                                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    shared[item] = value;                                                                          \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    for (uint distance = lanes / 2; distance > 0; distance /= 2) {                                 \
      if ((item & (lanes - 1)) < distance)                                                         \
        shared[item] = COMBINE(shared[item], shared[item + distance]);                             \
      barrier(CLK_LOCAL_MEM_FENCE);                                                                \
    }                                                                                              \
    return shared[item & ~(lanes - 1)];                                                            \
  }

// name(shared, value) does the same for the whole group. Each sub-group combines all values for
// itself, which takes no further barrier.
#if SUB_GROUPS
#define DEFINE_GROUP_REDUCTION(name, T, COMBINE)                                                   \
  INLINE T name(__local T* shared, T value) {                                                      \
    const uint width = min(get_max_sub_group_size(), (uint)ITEMS), own = get_sub_group_local_id(); \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    shared[get_local_id(0)] = value;                                                               \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    union {                                                                                        \
      T whole;                                                                                     \
      uint words[sizeof(T) / sizeof(uint)];                                                        \
    } mine = {shared[own]}, other;                                                                 \
    for (uint i = own + width; i < ITEMS; i += width)                                              \
      mine.whole = COMBINE(mine.whole, shared[i]);                                                 \
    for (uint distance = width / 2; distance > 0; distance /= 2) {                                 \
      _Pragma("unroll") for (uint i = 0; i < sizeof(T) / sizeof(uint); ++i) other.words[i] =       \
          WORD_OF_LANE(mine.words[i], own ^ distance);                                             \
      mine.whole = COMBINE(mine.whole, other.whole);                                               \
    }                                                                                              \
    return mine.whole;                                                                             \
  }
#else
#define DEFINE_GROUP_REDUCTION(name, T, COMBINE)                                                   \
  DEFINE_TEAM_REDUCTION(name##_of_team, T, COMBINE)                                                \
  INLINE T name(__local T* shared, T value) {                                                      \
    return name##_of_team(shared, value, ITEMS);                                                   \
  }
#endif

#define ADDED(a, b) ((a) + (b))
DEFINE_TEAM_REDUCTION(team_sum, real, ADDED)
DEFINE_GROUP_REDUCTION(group_sum, real, ADDED)

// A reduction's first launch leaves one partial result for each group.
INLINE void leave_partial(__local real* shared, real value, __global real* partials) {
  value = group_sum(shared, value);
  if (get_local_id(0) == 0)
    partials[get_group_id(0)] = value;
}

INLINE real sum_of_partials(__local real* shared, __global const real* partials, int count) {
  real sum = 0;
  FOR_MY_SHARE (i, count)
    sum += partials[i];
  return group_sum(shared, sum);
}

// Element (i, j) of a matrix is at start + i * row_step + j * column_step of its buffer.
typedef struct {
  ulong start;
  long row_step;
  long column_step;
  long rows;
  long columns;
} matrix_layout;

#define MATRIX(name) __global real *name, matrix_layout name##_layout
#define PASS_MATRIX(name) name, name##_layout
#define ENTRY(name, i, j)                                                                          \
  (name)[name##_layout.start + (i)*name##_layout.row_step + (j)*name##_layout.column_step]

INLINE vector_layout row_of(matrix_layout matrix, long i) {
  const vector_layout row = {matrix.start + i * matrix.row_step, matrix.column_step};
  return row;
}

// alpha * value + beta * old, where a beta of 0 never reads the old value, which may be NaN.
#define UPDATED(alpha, value, beta, old)                                                           \
  ((beta) == 0 ? (alpha) * (value) : (alpha) * (value) + (beta) * (old))
)CL"
