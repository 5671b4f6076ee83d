// form: cpu
// before: barrier(
// after: local_id_x < local_size_x
// writes: kernel peers cannot be loops
// writes: "left_out"
__global__ void reverse(int* data) {
    __shared__ int tile[64];
    tile[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = tile[63 - threadIdx.x];
}
__global__ void peers(int* data) { data[threadIdx.x] = __match_any_sync(~0u, data[threadIdx.x]); }
