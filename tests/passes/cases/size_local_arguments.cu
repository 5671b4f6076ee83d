// form: intel-fpga
// after: local_mem_size(4096)
// after: local_mem_size(131072)
// writes: "local_mem_size": 4096
__global__ void flip(float* p) {
    extern __shared__ float line[];
    line[threadIdx.x] = p[threadIdx.x];
    __syncthreads();
    p[threadIdx.x] = line[63 - threadIdx.x];
}

__global__ void large(float* p) {
    extern __shared__ float line[];
    line[threadIdx.x] = p[threadIdx.x];
}

void run(float* p, int bytes) {
    flip<<<1, 64, 3000>>>(p);
    cudaFuncSetAttribute(large, cudaFuncAttributeMaxDynamicSharedMemorySize, 200000);
    large<<<1, 64, bytes>>>(p);
}
