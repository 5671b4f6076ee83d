// form: ti-c66x
// before: int kept[
// after: __local int*
// after: pair_space
__global__ void rotate(int* data) {
    const int kept = data[threadIdx.x];
    __syncthreads();
    data[(threadIdx.x + 1) % blockDim.x] = kept;
}

__device__ int sum_of(const int* two) { return two[0] + two[1]; }

__global__ void addressed(int* data) {
    const int pair[2] = {data[threadIdx.x], data[0]};
    __syncthreads();
    data[(threadIdx.x + 1) % blockDim.x] = sum_of(pair);
}
