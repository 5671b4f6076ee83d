// form: portable
// before: if (i >= n) return;
// after: bool active = i < n;
// after: if (active) data[i] = 1;
__global__ void tail(int* data, int n) {
    const int i = threadIdx.x;
    if (i >= n) return;
    data[i] = 1;
    __syncthreads();
}
