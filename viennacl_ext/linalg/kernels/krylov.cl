R"CL(
// What the Krylov methods share. Each solves A e = r from e = 0, on dense vectors.
//
// No launch is spent on finishing a dot product: every group adds up the partial sums that the
// launch before left. Nor does the host look on. The state is kept in two copies, one read and one
// written in each turn, and once it has stopped running the kernels change nothing.

// As detail::krylov_phase and detail::krylov_record.
enum { RUNNING, CONVERGED, BREAKDOWN, NOT_FINITE };

typedef struct {
  real rr, threshold; // the weighted residual's square, which starts at 1, and its goal
  real rho, alpha, omega, least_rr; // the method's own
  int iterations, phase;
} krylov_state;

typedef struct {
  krylov_state states[2];
  real history[HISTORY]; // a ring of rr
} krylov_record;

#define PARTIALS(which) (partials + (which)*MOST_GROUPS)

// A residual's norm counts each element `gain` times its weight. The weights may be null.
#define WEIGHTS __global real *weights, real gain
#define WEIGHTED(value, i) ((value) * (weights ? gain * LOAD_DENSE(weights, i, count) : (pack)gain))

INLINE krylov_state first_state(real threshold, real rho) {
  const krylov_state first = {1, threshold, rho, 0, 0, 1, 0, RUNNING};
  return first;
}

// One item of the launch hands the state on to the next turn.
INLINE void hand_on(__global krylov_record* record, int turn, krylov_state now) {
  if (get_global_id(0) != 0)
    return;
  const krylov_state old = record->states[turn];
  now.iterations = old.iterations + 1;
  record->states[turn ^ 1] = old.phase == RUNNING ? now : old;
  if (old.phase == RUNNING)
    record->history[old.iterations % HISTORY] = now.rr;
}

__kernel GROUP_SIZE(ITEMS, 1) void dot_partials(__global real* x, __global real* y, long count,
                                                __global real* partials, int which) {
  __local real shared[ITEMS];
  pack xy = 0;
  FOR_MY_PACKS (i, count)
    xy += LOAD_DENSE(x, i, count) * LOAD_DENSE(y, i, count);
  leave_partial(shared, sum_of_lanes(xy), PARTIALS(which));
}

// With `groups`, rho is the sum of the partial sums `which`; else it is 1.
__kernel GROUP_SIZE(ITEMS, 1) void start_record(__global const real* partials, int which,
                                                int groups, real threshold,
                                                __global krylov_record* record) {
  __local real shared[ITEMS];
  const real sum = sum_of_partials(shared, PARTIALS(which), groups);
  if (get_local_id(0) == 0)
    record->states[0] = first_state(threshold, groups > 0 ? sum : 1);
}
)CL"
