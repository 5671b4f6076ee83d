// form: shared
// writes: __constant int* h
// writes: __global int* i
__constant__ int a, b, c, d, e, f, g, h, i;
__global__ void sum(int* out) { *out = a + b + c + d + e + f + g + h + i; }
