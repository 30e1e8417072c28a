// What the kernels of the builtin family share. The host's side of the sizes is in builtin/inputs.hpp.
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#define LANES 3072
#define SLOT_BYTES (LANES * 8)
#define OPERAND(type, slot) ((global const type*)(operands + (slot) * SLOT_BYTES))

// A work-item's group within its work-group, and its id in that group. The driver chooses the sub-groups.
#define PLACE_IN(group) JOIN(PLACE_IN_, group)
#define PLACE_IN_work_group ((uint)get_local_id(0))
#define PLACE_IN_sub_group (get_sub_group_id() << 16 | get_sub_group_local_id())
