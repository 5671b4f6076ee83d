// form: nvidia
// before: cu2cl_shuffle_int(
// after: cu2cl_ptx_shuffle_bfly_int(
__global__ void swap(int* data) { data[threadIdx.x] = __shfl_xor_sync(~0u, data[threadIdx.x], 1); }
