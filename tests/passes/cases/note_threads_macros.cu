// form: intel-fpga
// writes: "threads_macro": "swap_THREADS_2"
// writes: #define swap_THREADS_2 1024
#define swap_THREADS 64

__global__ void swap(float* p) {
    const float other = p[swap_THREADS - 1 - threadIdx.x];
    __syncthreads();
    p[threadIdx.x] = other;
}
