R"CL(
// Stands before the source of every program.

// The three parameters that the launcher passes for an image<T>, and a row of that image.
#define IMAGE(T, name) __global T *name, ulong name##_offset, uint name##_pitch
#define ROW(name, y) (name + name##_offset + (ulong)(y)*name##_pitch)

// Hands an image on to a function that takes IMAGE(T, …).
#define PASS_IMAGE(name) name, name##_offset, name##_pitch

// Arrays passed to a function stay in registers only if it is inlined.
#define INLINE static inline __attribute__((always_inline))
#define GROUP_SIZE(x, y) __attribute__((reqd_work_group_size(x, y, 1)))
)CL"
