// In a file of its own, because printf does not build as OpenCL C 1.1.
kernel void print_coordinates() {
  printf("%u %u %u\n", (uint)get_global_id(0), (uint)get_global_id(1), (uint)get_global_id(2));
}
