// form: portable
// after: barrier(CLK_LOCAL_MEM_FENCE
__global__ void fold(int* out) {
    __shared__ volatile int sums[64];
    const int t = threadIdx.x;
    sums[t] += sums[t + 16];
    sums[t] += sums[t + 8];
    *out = sums[0];
}
