// form: intel-fpga --fpga rows=inner=4
// after: #pragma unroll
__global__ void rows(const float* in, float* out) {
    for (int i = 8; i + 1 > 1; i /= 2) out[threadIdx.x] += in[i];
}
