// form: cpu
// before: barrier(
// after: local_id_x < local_size_x
// before: cu2cl_shuffle_int(
// after: cu2cl_from_across_uint(
__global__ void reverse(int* data) {
    __shared__ int tile[64];
    tile[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = __shfl_xor_sync(~0u, tile[63 - threadIdx.x], 1);
}
