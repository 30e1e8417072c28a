// OpenCL C 1.1. Ids past the launch's dimensions are 0 and their sizes 1, so one kernel serves all three.
kernel void record_coordinates(global ulong* records) {
  const ulong x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  records[(z * get_global_size(1) + y) * get_global_size(0) + x] = x | y << 32 | z << 48;
}
