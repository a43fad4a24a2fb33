R"CL(
// Conjugate gradients for A e = r, from e = 0, on dense vectors. An iteration is the operator's
// product q = A p, then update_residual and update_direction.
//
// No launch is spent on finishing a dot product: every group adds up the partial sums that the
// launch before left. Nor does the host look on. The state is kept in two copies, one read and one
// written, and once it has stopped running the kernels change nothing.

// As detail::cg_phase.
enum { RUNNING, CONVERGED, BREAKDOWN, NOT_FINITE };

typedef struct {
  real rz;        // r . z, where z is the preconditioned residual
  real threshold; // for r . r
  int iterations;
  int phase;
} cg_state;

// The partial sums of p . q, r . z and r . r.
#define PQ(partials) (partials)
#define RZ(partials) ((partials) + MOST_GROUPS)
#define RR(partials) ((partials) + 2 * MOST_GROUPS)

INLINE pack preconditioned(pack r, __global real* inverse_diagonal, long i, long count) {
  return inverse_diagonal ? r * LOAD_DENSE(inverse_diagonal, i, count) : r;
}

// Anything but a positive number becomes -1, which the host looks for.
__kernel GROUP_SIZE(ITEMS, 1) void invert_diagonal(__global real* diagonal, long count) {
  FOR_MY_STEPS (i, count, 1)
    diagonal[i] = diagonal[i] > 0 ? 1 / diagonal[i] : diagonal[i] <= 0 ? -1 : diagonal[i];
}

// Divides r by `norm`, so that no product below overflows or vanishes.
__kernel GROUP_SIZE(ITEMS, 1) void start_vectors(__global real* r, real norm,
                                                 __global real* inverse_diagonal, long count,
                                                 __global real* e, __global real* p,
                                                 __global real* partials) {
  __local real shared[ITEMS];
  pack rz = 0;
  FOR_MY_PACKS (i, count) {
    const pack residual = LOAD_DENSE(r, i, count) / norm;
    const pack z = preconditioned(residual, inverse_diagonal, i, count);
    STORE_DENSE(r, i, count, residual);
    STORE_DENSE(p, i, count, z);
    STORE_DENSE(e, i, count, (pack)0);
    rz += residual * z;
  }
  leave_partial(shared, sum_of_lanes(rz), RZ(partials));
}

__kernel GROUP_SIZE(ITEMS, 1) void start_state(__global const real* partials, int groups,
                                               real threshold, __global cg_state* states) {
  __local real shared[ITEMS];
  const cg_state state = {sum_of_partials(shared, RZ(partials), groups), threshold, 0, RUNNING};
  if (get_local_id(0) == 0)
    states[0] = state;
}

// For operators that leave no partial sums of their own.
__kernel GROUP_SIZE(ITEMS, 1) void dot_partials(__global real* p, __global real* q, long count,
                                                __global real* partials) {
  __local real shared[ITEMS];
  pack pq = 0;
  FOR_MY_PACKS (i, count)
    pq += LOAD_DENSE(p, i, count) * LOAD_DENSE(q, i, count);
  leave_partial(shared, sum_of_lanes(pq), PQ(partials));
}

// r -= alpha q.
__kernel GROUP_SIZE(ITEMS, 1) void update_residual(__global const cg_state* states, int turn,
                                                   __global real* q,
                                                   __global real* inverse_diagonal, long count,
                                                   int product_groups, __global real* r,
                                                   __global real* partials) {
  __local real shared[ITEMS];
  const real alpha = states[turn].rz / sum_of_partials(shared, PQ(partials), product_groups);
  pack rz = 0, rr = 0;
  if (states[turn].phase == RUNNING)
    FOR_MY_PACKS (i, count) {
      const pack residual = LOAD_DENSE(r, i, count) - alpha * LOAD_DENSE(q, i, count);
      rz += residual * preconditioned(residual, inverse_diagonal, i, count);
      rr += residual * residual;
      STORE_DENSE(r, i, count, residual);
    }
  leave_partial(shared, sum_of_lanes(rz), RZ(partials));
  leave_partial(shared, sum_of_lanes(rr), RR(partials));
}

// e += alpha p, here because p is being read anyway; then p = z + beta p.
__kernel GROUP_SIZE(ITEMS,
                    1) void update_direction(__global cg_state* states, int turn, __global real* r,
                                             __global real* inverse_diagonal, long count,
                                             int product_groups, __global const real* partials,
                                             __global real* e, __global real* p) {
  __local real shared[ITEMS];
  const cg_state old = states[turn];
  const real pq = sum_of_partials(shared, PQ(partials), product_groups);
  const real rz = sum_of_partials(shared, RZ(partials), get_num_groups(0));
  const real rr = sum_of_partials(shared, RR(partials), get_num_groups(0));
  const int phase = pq <= 0                               ? BREAKDOWN
                    : !isfinite(pq) || !isfinite(rr + rz) ? NOT_FINITE
                    : rr <= old.threshold                 ? CONVERGED
                                                          : RUNNING;
  const cg_state now = {rz, old.threshold, old.iterations + 1, phase};
  if (get_global_id(0) == 0)
    states[turn ^ 1] = old.phase == RUNNING ? now : old;

  const real alpha = old.rz / pq, beta = rz / old.rz;
  if (old.phase == RUNNING)
    FOR_MY_PACKS (i, count) {
      const pack direction = LOAD_DENSE(p, i, count);
      const pack solution = LOAD_DENSE(e, i, count);
      const pack z = preconditioned(LOAD_DENSE(r, i, count), inverse_diagonal, i, count);
      STORE_DENSE(e, i, count, solution + alpha * direction);
      STORE_DENSE(p, i, count, z + beta * direction);
    }
}
)CL"
