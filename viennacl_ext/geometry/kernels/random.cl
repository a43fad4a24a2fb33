R"CL(
// From 0 to below `count`: a counter, through a hash that spreads each bit over all.
INLINE int random_below(uint* seed, int count) {
  uint bits = *seed += 0x9E3779B9u;
  bits = (bits ^ bits >> 16) * 0x85EBCA6Bu;
  bits = (bits ^ bits >> 13) * 0xC2B2AE35u;
  return mul_hi(bits ^ bits >> 16, (uint)count);
}
)CL"
