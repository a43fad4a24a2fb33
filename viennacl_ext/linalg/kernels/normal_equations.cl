R"CL(
// Follows a model's source. Each item keeps all sums in registers while it goes through its
// observations, so J is never stored. Names end in _ to keep clear of the model's parameters.

typedef struct {
  real at[MOST_UNKNOWNS];
} unknowns;

__kernel GROUP_SIZE(ITEMS, 1) void accumulate_rows(long observations_, unknowns x_, int loss_,
                                                   real scale_, __global real* partials_,
                                                   MODEL_PARAMETERS) {
  __local real shared_[ITEMS];
  normal_sums sums_ = {{0}, loss_, scale_};
  FOR_MY_STEPS (i_, observations_, 1)
    observe(&sums_, i_, x_.at, MODEL_ARGUMENTS);
  // A copy, so that indexing it in a loop does not push the sums themselves out of the registers.
  const normal_sums done_ = sums_;
  for (int s_ = 0; s_ < SUMS; ++s_)
    leave_partial(shared_, done_.at[s_], partials_ + s_ * get_num_groups(0));
}

// A group takes one of the sums.
__kernel GROUP_SIZE(ITEMS, 1) void finish_rows(__global const real* partials, int groups,
                                               __global real* totals) {
  __local real shared[ITEMS];
  const real total = sum_of_partials(shared, partials + get_group_id(0) * groups, groups);
  if (get_local_id(0) == 0)
    totals[get_group_id(0)] = total;
}
)CL"
