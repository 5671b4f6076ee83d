// form: intel-fpga
// writes: "stream": "fills #2*4"
// writes: "stream": "visits #2*4"
__global__ void twice(float* out, const float* in, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n * 4) out[i] = 2 * in[i];
}
