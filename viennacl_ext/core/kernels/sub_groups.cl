R"CL(
// Items that work together. With SUB_GROUPS, the host has made sure that sub-groups are wide enough
// for them, and a power of two wide. Asking here instead would put barriers behind branches, which
// PoCL takes exponential time to compile.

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

#else

// In groups of one dimension.
INLINE int item_in_group(void) {
  return get_local_id(0);
}

#endif
)CL"
