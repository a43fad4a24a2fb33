R"CL(
// A hash that spreads each bit over all.
INLINE uint mixed(uint bits) {
  bits = (bits ^ bits >> 16) * 0x85EBCA6Bu;
  bits = (bits ^ bits >> 13) * 0xC2B2AE35u;
  return bits ^ bits >> 16;
}

// From 0 to below `count`: a counter, through that hash.
INLINE int random_below(uint* seed, int count) {
  return mul_hi(mixed(*seed += 0x9E3779B9u), (uint)count);
}
)CL"
