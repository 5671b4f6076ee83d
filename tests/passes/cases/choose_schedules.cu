// form: cpu
// before: void settle(
// after: // settle
__device__ void settle(int* data) {
    data[threadIdx.x] = 1;
    __syncthreads();
}
__global__ void start(int* data) { settle(data); }
