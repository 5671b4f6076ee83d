// form: portable
// before: __local int tile[64]
// stays: __local int plain[64];
// writes: CU2CL_ALIGN_LOCAL(tile_memory, 1024)
__global__ void reverse(int* data) {
    __shared__ __align__(1024) int tile[64];
    __shared__ int plain[64];
    tile[threadIdx.x] = plain[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = tile[63 - threadIdx.x] + plain[0];
}
