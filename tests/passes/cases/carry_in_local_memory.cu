// form: ti-c66x
// before: int kept[
// after: __local int*
__global__ void rotate(int* data) {
    const int kept = data[threadIdx.x];
    __syncthreads();
    data[(threadIdx.x + 1) % blockDim.x] = kept;
}
