R"CL(
// The widest vectors of a CPU: `bytes` holds WIDE uchars and `words` half as many ushorts. Beyond
// 16 bytes they need Clang's extensions; elsewhere they are OpenCL's own types.

#if defined(__clang__) && __clang_major__ >= 14 && (defined(__AVX2__) || defined(__AVX512BW__))

#ifdef __AVX512BW__
#define WIDE 64
#define CTPOP "llvm.ctpop.v64i8"
#else
#define WIDE 32
#define CTPOP "llvm.ctpop.v32i8"
#endif

typedef uchar bytes __attribute__((ext_vector_type(WIDE)));
typedef uchar half_bytes __attribute__((ext_vector_type(WIDE / 2)));
typedef ushort words __attribute__((ext_vector_type(WIDE / 2)));

#define WIDENED(half) __builtin_convertvector(half, words)
#define NARROWED(value) __builtin_convertvector(value, half_bytes)
#define LOWEST_BYTE(value) __builtin_reduce_min(value)
#define LOWEST_WORD(value) __builtin_reduce_min(value)
#define PREFETCH(address) __builtin_prefetch((const void*)(size_t)(address))
bytes count_bits(bytes value) __asm(CTPOP);

INLINE bytes saturated_sum(bytes a, bytes b) {
  const bytes sum = a + b;
  return sum < a ? (bytes)255 : sum;
}

// Stores to an aligned address past the caches. A kernel that does must end with
// finish_streaming().
INLINE void stream_bytes(__global uchar* address, bytes value) {
  __builtin_nontemporal_store(value, (__global bytes*)address);
}
#define finish_streaming __builtin_ia32_sfence

#else

#define WIDE 16
typedef uchar16 bytes;
typedef uchar8 half_bytes;
typedef ushort8 words;

#define WIDENED(half) convert_ushort8(half)
#define NARROWED(value) convert_uchar8(value)
#define LOWEST_BYTE(value) LOWEST_WORD(WIDENED(min((value).lo, (value).hi)))
#define LOWEST_WORD(value) lowest_of_four(min((value).lo, (value).hi))
#define PREFETCH(address)
#define count_bits popcount
#define saturated_sum add_sat
#define stream_bytes(address, value) vstore16(value, 0, address)
#define finish_streaming()

INLINE ushort lowest_of_four(ushort4 value) {
  return min(min(value.x, value.y), min(value.z, value.w));
}

#endif

#define WORDS (WIDE / 2)

// AT(T, address) is the vector of type T at a global address of any alignment.
#define DEFINE_UNALIGNED(T)                                                                        \
  typedef struct __attribute__((packed, may_alias)) {                                              \
    T value;                                                                                       \
  } unaligned_##T;
DEFINE_UNALIGNED(bytes)
DEFINE_UNALIGNED(half_bytes)
DEFINE_UNALIGNED(words)
#define AT(T, address) (((__global unaligned_##T*)(address))->value)

INLINE bytes bytes_min(bytes a, bytes b) {
  return LESSER(a, b);
}

INLINE words words_min(words a, words b) {
  return LESSER(a, b);
}

INLINE bytes bytes_distance(bytes a, bytes b) {
  return GREATER(a, b) - LESSER(a, b);
}

// 0, 1, 2, …
INLINE words word_numbers(void) {
  words numbers;
#pragma unroll
  for (int i = 0; i < WORDS; ++i)
    ((ushort*)&numbers)[i] = i;
  return numbers;
}
)CL"
