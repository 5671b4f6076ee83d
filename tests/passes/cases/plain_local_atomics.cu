// form: cpu
// before: atomic_add(count
// after: cu2cl_local_add_int(count
// stays: atomic_add(total
__global__ void countAll(int* total) {
    __shared__ int count;
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    atomicAdd(&count, 1);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(total, count);
}
