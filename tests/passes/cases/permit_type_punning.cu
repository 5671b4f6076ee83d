// form: portable
// after: __global aliased_int* flags
// stays: __global float* values
// stays: __global int* restrict counts
// stays: __global int* only
__global__ void mixed(float* values, int* flags) { *flags = values[0] > values[1]; }
__global__ void promised(float* __restrict__ gains, int* __restrict__ counts) { *counts = *gains > 0; }
__global__ void alike(int* only, unsigned* other) { *only = *other; }
