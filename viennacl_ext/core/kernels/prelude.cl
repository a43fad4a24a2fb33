R"CL(
// Stands before the source of every program.

// The three parameters that the launcher passes for an image<T>.
#define IMAGE(T, name) __global T *name, ulong name##_offset, uint name##_pitch
// The same for an image that no other argument overlaps.
#define OUTPUT_IMAGE(T, name) __global T *restrict name, ulong name##_offset, uint name##_pitch

#define ROW(name, y) (name + name##_offset + (ulong)(y)*name##_pitch)

// Hands an image on to a function that takes IMAGE(T, …).
#define PASS_IMAGE(name) name, name##_offset, name##_pitch

// Arrays passed to a function stay in registers only if it is inlined. Oclgrind is faithful only to
// unoptimised code, and cannot run what inlining leaves in that.
#ifdef VIENNACL_EXT_NO_INLINING
#define INLINE static
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define GROUP_SIZE(x, y) __attribute__((reqd_work_group_size(x, y, 1)))

// Stands before a loop over narrow numbers that clamps its counter. Where LLVM 15 vectorises such a
// loop at two widths, the second restarts the counter.
#if defined(__clang__) && __clang_major__ == 15
#define SCALAR_LOOP _Pragma("clang loop vectorize(disable)")
#else
#define SCALAR_LOOP
#endif

// min() and max() for operands of mixed type, and for vectors wider than OpenCL's own.
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) < (b) ? (b) : (a))
// Not the greater of the value and its negation: inside another maximum, NVIDIA's compiler for
// sm_90 loses the negation.
#define MAGNITUDE(value) ((value) < 0 ? -(value) : (value))
)CL"
