#ifndef NONCE
#define NONCE 1
#endif

kernel void offset(global uint* out) { out[get_global_id(0)] = get_global_id(0) + NONCE; }
