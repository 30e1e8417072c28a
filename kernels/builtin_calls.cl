// A case for each function of a table. A few kernels are far quicker to build than one for each function, and a
// launch still runs only one function.
#define RESULTS(slot) ((global void*)(all_results + (slot) * SLOT_BYTES))
#define vload1(index, array) ((array)[index])
#define vstore1(value, index, array) ((array)[index] = (value))

// For the calls of sub-group functions.
#define MEMBER get_sub_group_local_id()
#define MEMBERS get_sub_group_size()
#define IF_ACTIVE(call) (MEMBER % 3 != 0 ? (call) : 0)
#define IF_CLUSTERS(call) (get_max_sub_group_size() >= 4 ? (call) : 0)

kernel void NAME(uint which, global uchar* all_results, global uint* places, global const uchar* operands) {
  const uint item = get_global_id(0);
  switch (WHICH) { GENERATED }
}
