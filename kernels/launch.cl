kernel void empty() {}
kernel void empty_too() {}

uint linear_id(void) { return get_global_id(1) * get_global_size(0) + get_global_id(0); }

// Takes an empty kernel's place to prove that launches run.
kernel void mark(global uint* ids) { ids[linear_id()] = linear_id(); }

kernel void many_arguments(global uint* out, global const uint* a, global const uint* b, global const uint* c,
                           global const uint* d, global const uint* e, global const uint* f, global const uint* g,
                           uint s, uint t, uint u, uint v, uint w, uint x, uint y, uint z) {
  const uint i = linear_id();
  out[i] = a[i] * s + b[i] * t + c[i] * u + d[i] * v + e[i] * w + f[i] * x + g[i] * y + z;
}

// Counts its launches, so that a lost one shows however many follow.
kernel void tally(global uint* launches) { ++launches[linear_id()]; }
