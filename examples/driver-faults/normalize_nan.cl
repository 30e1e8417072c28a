// If any element is a NaN, normalize gives NaN in all.
kernel void normalize_nan(global int* out, float x) {
  *out = isnan(normalize(x));
}
