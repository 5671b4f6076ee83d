// form: cpu
// before: cu2cl_shuffle_int(
// after: cu2cl_from_across_uint(
__global__ void swap(int* data) { data[threadIdx.x] = __shfl_xor_sync(~0u, data[threadIdx.x], 1); }
