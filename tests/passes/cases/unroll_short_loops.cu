// form: cpu
// after: #pragma unroll
__global__ void taps(int* data) {
    for (int i = 0; i < 4; i++) data[threadIdx.x] += i;
}
