R"CL(
// Saad's flexible GMRES. The basis holds weighted vectors, so that plain products orthogonalise.

__kernel GROUP_SIZE(ITEMS, 1) void weigh(WEIGHTS, long count, __global real* u) {
  FOR_MY_PACKS (i, count)
    STORE_DENSE(u, i, count, WEIGHTED(LOAD_DENSE(u, i, count), i));
}

// `column` gets u over its norm, or as it is without one, and `plain` the same without the weights.
__kernel GROUP_SIZE(ITEMS, 1) void extend_basis(__global real* u, __global const real* norm,
                                                WEIGHTS, long count, VECTOR(column),
                                                __global real* plain) {
  const real length = norm && *norm > 0 ? *norm : 1;
  FOR_MY_PACKS (i, count) {
    const pack unit = LOAD_DENSE(u, i, count) / length;
    STORE(column, i, count, unit);
    STORE_DENSE(plain, i, count, unit / WEIGHTED((pack)1, i));
  }
}

// Makes column j of the triangle from the shares of two passes of Gram-Schmidt, by Givens
// rotations. The columns of `notes` are those shares, the cosines, the sines, and the right-hand
// side. The state's rho is what is left of that.
enum { FIRST_PASS, SECOND_PASS, COSINES, SINES, RIGHT_SIDE };

__kernel GROUP_SIZE(ITEMS, 1) void rotate_column(__global krylov_record* record, int j,
                                                 __global const real* norm, MATRIX(notes),
                                                 MATRIX(triangle)) {
  if (get_global_id(0) != 0)
    return;
  krylov_state now = record->states[j % 2];
  if (now.phase == RUNNING) {
#define SHARE(i) (ENTRY(notes, i, FIRST_PASS) + ENTRY(notes, i, SECOND_PASS))
    real upper = SHARE(0);
    for (int i = 0; i < j; ++i) {
      const real c = ENTRY(notes, i, COSINES), s = ENTRY(notes, i, SINES), lower = SHARE(i + 1);
      ENTRY(triangle, i, j) = c * upper + s * lower;
      upper = c * lower - s * upper;
    }
    const real length = hypot(upper, *norm);
    const bool is_sound = length > 0 && isfinite(length);
    const real c = is_sound ? upper / length : 0, s = is_sound ? *norm / length : 1;
    ENTRY(triangle, j, j) = length;
    ENTRY(notes, j, COSINES) = c, ENTRY(notes, j, SINES) = s;
    ENTRY(notes, j, RIGHT_SIDE) = c * now.rho;
    now.rho *= -s;
    now.rr = now.rho * now.rho;
    now.phase = !isfinite(length)         ? NOT_FINITE
                : !is_sound               ? BREAKDOWN
                : now.rr <= now.threshold ? CONVERGED
                                          : RUNNING;
  }
  hand_on(record, j % 2, now);
}

__kernel GROUP_SIZE(ITEMS, 1) void substitute_back(int columns, MATRIX(triangle), MATRIX(notes)) {
  if (get_global_id(0) != 0)
    return;
  for (int i = columns - 1; i >= 0; --i) {
    real sum = ENTRY(notes, i, RIGHT_SIDE);
    for (int j = i + 1; j < columns; ++j)
      sum -= ENTRY(triangle, i, j) * ENTRY(notes, j, RIGHT_SIDE);
    ENTRY(notes, i, RIGHT_SIDE) = sum / ENTRY(triangle, i, i);
  }
}
)CL"
