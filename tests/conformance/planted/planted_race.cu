// The barrier between the store and the load is missing. The race check must fail on this.
__global__ void reverse(int *data) {
    __shared__ int staged[64];
    staged[threadIdx.x] = threadIdx.x;
    data[threadIdx.x] = staged[63 - threadIdx.x];
}

int main() {
    int *data;
    cudaMalloc(&data, 64 * sizeof(int));
    reverse<<<1, 64>>>(data);
    return cudaDeviceSynchronize() != cudaSuccess;
}
