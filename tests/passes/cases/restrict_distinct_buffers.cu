// form: intel-fpga
// after: float* restrict out
__global__ void halve(const float* in, float* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] * 0.5;
}
