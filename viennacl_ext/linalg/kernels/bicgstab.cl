R"CL(
// Van der Vorst's BiCGStab, preconditioned on the right, in the weighted inner product. The shadow
// residual has the weights in it. The state's rho is shadow . r.

enum { SHADOW_V, TS, TT, RHO, RR };

// An iteration whose weighted residual has grown so much will not come back.
#define MOST_RR (REAL_BYTES == 4 ? 1e12f : 1e24f)

__kernel GROUP_SIZE(ITEMS, 1) void start_shadow(__global real* r, WEIGHTS, long count,
                                                __global real* shadow) {
  FOR_MY_PACKS (i, count)
    STORE_DENSE(shadow, i, count, WEIGHTED(WEIGHTED(LOAD_DENSE(r, i, count), i), i));
}

INLINE real quotient_or_zero(real a, real b) {
  return isfinite(a / b) ? a / b : 0;
}

// x += step y and r -= step A y. In the first half of an iteration the step is alpha; in the
// second it is omega, and the partial sums of the new residual are wanted.
__kernel GROUP_SIZE(ITEMS, 1) void take_half_step(__global const krylov_record* record, int turn,
                                                  int is_second, __global real* y,
                                                  __global real* ay, __global real* shadow, WEIGHTS,
                                                  long count, __global real* x, __global real* r,
                                                  __global real* partials) {
  __local real shared[ITEMS];
  const real ts = sum_of_partials(shared, PARTIALS(TS), is_second ? get_num_groups(0) : 0);
  const real divisor =
      sum_of_partials(shared, PARTIALS(is_second ? TT : SHADOW_V), get_num_groups(0));
  const real step = quotient_or_zero(is_second ? ts : record->states[turn].rho, divisor);
  pack rho = 0, rr = 0;
  if (record->states[turn].phase == RUNNING)
    FOR_MY_PACKS (i, count) {
      const pack residual = LOAD_DENSE(r, i, count) - step * LOAD_DENSE(ay, i, count);
      STORE_DENSE(x, i, count, LOAD_DENSE(x, i, count) + step * LOAD_DENSE(y, i, count));
      STORE_DENSE(r, i, count, residual);
      if (is_second) {
        const pack weighted = WEIGHTED(residual, i);
        rho += LOAD_DENSE(shadow, i, count) * residual;
        rr += weighted * weighted;
      }
    }
  leave_partial(shared, sum_of_lanes(rho), PARTIALS(RHO));
  leave_partial(shared, sum_of_lanes(rr), PARTIALS(RR));
}

__kernel GROUP_SIZE(ITEMS, 1) void omega_partials(__global real* t, __global real* s, WEIGHTS,
                                                  long count, __global real* partials) {
  __local real shared[ITEMS];
  pack ts = 0, tt = 0;
  FOR_MY_PACKS (i, count) {
    const pack weighted = WEIGHTED(LOAD_DENSE(t, i, count), i);
    ts += weighted * WEIGHTED(LOAD_DENSE(s, i, count), i);
    tt += weighted * weighted;
  }
  leave_partial(shared, sum_of_lanes(ts), PARTIALS(TS));
  leave_partial(shared, sum_of_lanes(tt), PARTIALS(TT));
}

// p = r + beta (p - omega v). The residual does not fall steadily, so `best` keeps the best x.
__kernel GROUP_SIZE(ITEMS, 1) void turn_direction(__global krylov_record* record, int turn,
                                                  __global real* r, __global real* v,
                                                  __global real* x, long count,
                                                  __global const real* partials, __global real* p,
                                                  __global real* best) {
  __local real shared[ITEMS];
#define TOTAL(which) sum_of_partials(shared, PARTIALS(which), get_num_groups(0))
  const krylov_state old = record->states[turn];
  krylov_state now = old;
  const real ts = TOTAL(TS);
  now.alpha = quotient_or_zero(old.rho, TOTAL(SHADOW_V));
  now.omega = quotient_or_zero(ts, TOTAL(TT));
  now.rho = TOTAL(RHO);
  now.rr = TOTAL(RR);
  now.least_rr = LESSER(now.rr, old.least_rr);
  const real beta = quotient_or_zero(now.rho * now.alpha, old.rho * now.omega);
  now.phase = now.rr != now.rr                ? NOT_FINITE
              : now.rr <= old.threshold       ? CONVERGED
              : beta == 0 || now.rr > MOST_RR ? BREAKDOWN
                                              : RUNNING;
  hand_on(record, turn, now);
  if (old.phase == RUNNING)
    FOR_MY_PACKS (i, count) {
      STORE_DENSE(p, i, count,
                  LOAD_DENSE(r, i, count) +
                      beta * (LOAD_DENSE(p, i, count) - now.omega * LOAD_DENSE(v, i, count)));
      if (now.rr < old.least_rr)
        STORE_DENSE(best, i, count, LOAD_DENSE(x, i, count));
    }
}
)CL"
