R"CL(
// Two 16-bit numbers in a uint. Plain + and - work on both as long as no result leaves 0..65535;
// minima and maxima need the functions below. NVIDIA is the compute capability in use, or 0.

INLINE uint pair_of(uint value) {
  return value * 0x10001u;
}

// The high number of `first` and the low one of `second`, in that order.
INLINE uint straddling(uint first, uint second) {
#if NVIDIA
  return first >> 16 | second << 16;
#else
  return as_uint((ushort2)(first >> 16, second)); // Oclgrind cannot run a funnel shift
#endif
}

// Bytes 0 and 2 of a word, bytes 1 and 3, and the word made of both again.
INLINE uint even_bytes(uint word) {
  return word & 0x00FF00FFu;
}

INLINE uint odd_bytes(uint word) {
#if NVIDIA
  uint odd;
  asm("prmt.b32 %0, %1, 0, 0x4341;" : "=r"(odd) : "r"(word));
  return odd;
#else
  return even_bytes(word >> 8);
#endif
}

INLINE uint interleaved_bytes(uint even, uint odd) {
  return even + odd * 256;
}

#if NVIDIA >= 90
#define DEFINE_PAIR_CHOICE(name, choose)                                                           \
  INLINE uint name(uint a, uint b) {                                                               \
    uint chosen;                                                                                   \
    asm(#choose ".u16x2 %0, %1, %2;" : "=r"(chosen) : "r"(a), "r"(b));                             \
    return chosen;                                                                                 \
  }
#else
#define DEFINE_PAIR_CHOICE(name, choose)                                                           \
  INLINE uint name(uint a, uint b) {                                                               \
    return as_uint(choose(as_ushort2(a), as_ushort2(b)));                                          \
  }
#endif
DEFINE_PAIR_CHOICE(pair_min, min)
DEFINE_PAIR_CHOICE(pair_max, max)

// Of numbers below 256.
INLINE uint byte_pair_distance(uint a, uint b) {
#if NVIDIA >= 80
  uint distance;
  asm("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;" : "=r"(distance) : "r"(a), "r"(b), "r"(0));
  return distance;
#else
  return pair_max(a, b) - pair_min(a, b);
#endif
}

// pair_min for numbers below 0x7C00, whose bits are ordered alike as half-precision floats.
INLINE uint small_pair_min(uint a, uint b) {
#if NVIDIA >= 80 && NVIDIA < 90
  uint lower;
  asm("min.f16x2 %0, %1, %2;" : "=r"(lower) : "r"(a), "r"(b));
  return lower;
#else
  return pair_min(a, b);
#endif
}

// small_pair_min(a + b, limit), which Hopper does in one instruction.
INLINE uint capped_pair_sum(uint a, uint b, uint limit) {
#if NVIDIA >= 90
  uint capped;
  asm("{ .reg .b32 sum; add.u16x2 sum, %1, %2; min.u16x2 %0, sum, %3; }"
      : "=r"(capped)
      : "r"(a), "r"(b), "r"(limit));
  return capped;
#else
  return small_pair_min(a + b, limit);
#endif
}

// The least of a + b, c + d and e, all below 1024. As half-precision floats such numbers are
// subnormal, and so exact. Hopper's unit for floats is idle, and it takes three minima at once.
INLINE uint least_of_sums(uint a, uint b, uint c, uint d, uint e) {
#if NVIDIA >= 90
  uint first, second;
  asm("add.rn.f16x2 %0, %1, %2;" : "=r"(first) : "r"(a), "r"(b));
  asm("add.rn.f16x2 %0, %1, %2;" : "=r"(second) : "r"(c), "r"(d));
  return pair_min(pair_min(first, second), e);
#else
  return capped_pair_sum(a, b, capped_pair_sum(c, d, e));
#endif
}

// small_pair_min(a - b, limit), where a is at least b.
INLINE uint capped_pair_difference(uint a, uint b, uint limit) {
#if NVIDIA >= 90
  uint negated;
  asm("add.u16x2 %0, %1, %2;" : "=r"(negated) : "r"(~b), "r"(pair_of(1)));
  return capped_pair_sum(a, negated, limit);
#else
  return small_pair_min(a - b, limit);
#endif
}

// a + b / 16, for multiples of 16 and results below 1024, which are exact as above.
INLINE uint sixteenths_added(uint a, uint b) {
#if NVIDIA >= 80
  uint sum;
  asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(sum) : "r"(b), "r"(pair_of(0x2C00)), "r"(a));
  return sum;
#else
  return a + (b >> 4);
#endif
}
)CL"
