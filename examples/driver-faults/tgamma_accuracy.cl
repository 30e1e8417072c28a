// tgamma is within 16 ulp, which here is 16 / 1024. The precise value is 14896.5038.
kernel void tgamma_accuracy(global float* out, float x) {
  *out = tgamma(x);
}
