// form: intel-fpga
// before: get_global_id(0)
// after: #pragma ivdep
// writes: __attribute__((max_global_work_dim(0)))
__global__ void halve(const float* in, float* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] * 0.5;
}
