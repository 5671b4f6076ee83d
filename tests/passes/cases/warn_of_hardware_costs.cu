// form: intel-fpga
// writes: this float expression is computed in double
__global__ void scale(const float* in, float* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] * 0.1;
}
