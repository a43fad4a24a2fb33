R"CL(
// One argument for all that is not a buffer: on short vectors, setting arguments is most of the
// work.
typedef struct {
  vector_layout out, x, y, z;
  long count;
  real a, b, c;
  real unused; // compilers disagree on whether padding counts in an argument's size
} sum_plan;

// out = a x + b y + c z, without the terms whose vector is null. A factor on the device replaces
// the plan's.
__kernel GROUP_SIZE(ITEMS, 1) void scaled_sum(sum_plan plan, __global real* out, __global real* x,
                                              __global real* y, __global real* z,
                                              __global const real* device_a,
                                              __global const real* device_b,
                                              __global const real* device_c) {
  const real a = device_a ? *device_a : plan.a;
  const real b = device_b ? *device_b : plan.b;
  const real c = device_c ? *device_c : plan.c;
  FOR_MY_PACKS (i, plan.count) {
    const pack first = load_pack(x, plan.x, i, plan.count, 0);
    const pack second = y ? load_pack(y, plan.y, i, plan.count, 0) : (pack)0;
    const pack third = z ? load_pack(z, plan.z, i, plan.count, 0) : (pack)0;
    store_pack(out, plan.out, i, plan.count, y ? a * first + b * second + c * third : a * first);
  }
}
)CL"
