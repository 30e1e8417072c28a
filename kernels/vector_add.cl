kernel void add_one_element(global const int* a, global const int* b, global int* c) {
  const size_t i = get_global_id(0);
  c[i] = a[i] + b[i];
}

kernel void add(global const int* restrict a, global const int* restrict b, global int* restrict c, TILE_PARAMETERS) {
  FOR_TILE(i, WIDTH) STORE(VECTOR_AT(int, c, i), VECTOR_AT(int, a, i) + VECTOR_AT(int, b, i));
  FOR_TAIL(i, WIDTH) c[i] = a[i] + b[i];
}
