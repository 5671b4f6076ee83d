// form: cpu
// after: #pragma unroll
__global__ void sum(float* data) {
    float value = data[threadIdx.x];
    for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(~0u, value, distance);
    data[threadIdx.x] = value;
}
