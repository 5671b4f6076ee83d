// form: intel-fpga --fpga rows=inner=4
// after: #pragma unroll
__global__ void rows(const float* in, float* out) {
    for (int i = 0; i < 4; i++) out[threadIdx.x] += in[i];
}
