R"CL(
// Items that work together, on a device with sub-groups if SUB_GROUPS is set. The compiler chooses
// each kernel's width, so kernels ask for it, and keep a way through local memory for one that is
// too narrow.

#if SUB_GROUPS

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#ifdef cl_intel_subgroups
#pragma OPENCL EXTENSION cl_intel_subgroups : enable
#define WORD_OF_LANE intel_sub_group_shuffle
#else
#define WORD_OF_LANE sub_group_shuffle
#endif

// OpenCL does not say which local ids a sub-group holds, so items are numbered by their sub-groups.
INLINE int item_in_group(void) {
  return get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
}

// Whether each run of `items`, a power of two, lies within one sub-group.
INLINE bool sub_groups_hold(uint items) {
  return get_max_sub_group_size() % items == 0;
}

#else

INLINE int item_in_group(void) {
  return get_local_id(1) * get_local_size(0) + get_local_id(0);
}

#endif
)CL"
