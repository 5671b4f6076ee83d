// form: intel-fpga
// after: local_mem_size(4096)
// writes: "local_mem_size": 4096
__global__ void flip(float* p) {
    extern __shared__ float line[];
    line[threadIdx.x] = p[threadIdx.x];
    __syncthreads();
    p[threadIdx.x] = line[63 - threadIdx.x];
}

void run(float* p) { flip<<<1, 64, 3000>>>(p); }
