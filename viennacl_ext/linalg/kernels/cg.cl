R"CL(
// Conjugate gradients. An iteration is the product q = A p, update_residual, the preconditioner's
// z = M r, and update_direction. Jacobi's, or none, is done on the way, and then z is null.
// The state's rho is r . z, and its alpha the last step, whose sign never changes if A is definite.

enum { PQ, RZ, RR };

INLINE pack preconditioned(pack r, __global real* jacobi, long i, long count) {
  return jacobi ? r * LOAD_DENSE(jacobi, i, count) : r;
}

INLINE bool is_breakdown(krylov_state state, real alpha) {
  return !isfinite(alpha) || alpha == 0 ||
         (state.iterations > 0 && (alpha > 0) != (state.alpha > 0));
}

// r -= alpha q.
__kernel GROUP_SIZE(ITEMS, 1) void update_residual(__global const krylov_record* record, int turn,
                                                   __global real* q, __global real* jacobi, WEIGHTS,
                                                   long count, int product_groups, __global real* r,
                                                   __global real* partials) {
  __local real shared[ITEMS];
  const real alpha =
      record->states[turn].rho / sum_of_partials(shared, PARTIALS(PQ), product_groups);
  pack rz = 0, rr = 0;
  if (record->states[turn].phase == RUNNING)
    FOR_MY_PACKS (i, count) {
      const pack residual = LOAD_DENSE(r, i, count) - alpha * LOAD_DENSE(q, i, count);
      const pack weighted = WEIGHTED(residual, i);
      rz += residual * preconditioned(residual, jacobi, i, count);
      rr += weighted * weighted;
      STORE_DENSE(r, i, count, residual);
    }
  leave_partial(shared, sum_of_lanes(rz), PARTIALS(RZ));
  leave_partial(shared, sum_of_lanes(rr), PARTIALS(RR));
}

// e += alpha p, here because p is being read anyway; then p = z + beta p.
__kernel GROUP_SIZE(ITEMS, 1) void update_direction(__global krylov_record* record, int turn,
                                                    __global real* r, __global real* z,
                                                    __global real* jacobi, long count,
                                                    int product_groups,
                                                    __global const real* partials, __global real* e,
                                                    __global real* p) {
  __local real shared[ITEMS];
  const krylov_state old = record->states[turn];
  const real pq = sum_of_partials(shared, PARTIALS(PQ), product_groups);
  krylov_state now = old;
  now.rho = sum_of_partials(shared, PARTIALS(RZ), get_num_groups(0));
  now.rr = sum_of_partials(shared, PARTIALS(RR), get_num_groups(0));
  now.alpha = old.rho / pq;
  now.phase = !isfinite(pq)                  ? NOT_FINITE
              : is_breakdown(old, now.alpha) ? BREAKDOWN
              : !isfinite(now.rr + now.rho)  ? NOT_FINITE
              : now.rr <= old.threshold      ? CONVERGED
                                             : RUNNING;
  now.rr = now.phase <= CONVERGED ? now.rr : old.rr;
  hand_on(record, turn, now);

  const real beta = now.rho / old.rho;
  if (old.phase == RUNNING && now.phase <= CONVERGED)
    FOR_MY_PACKS (i, count) {
      const pack direction = LOAD_DENSE(p, i, count), solution = LOAD_DENSE(e, i, count);
      const pack fresh =
          z ? LOAD_DENSE(z, i, count) : preconditioned(LOAD_DENSE(r, i, count), jacobi, i, count);
      STORE_DENSE(e, i, count, solution + now.alpha * direction);
      STORE_DENSE(p, i, count, fresh + beta * direction);
    }
}
)CL"
