// form: intel-fpga
// after: cu2cl_exact_div(a, b, CU2CL_TO_NEAREST)
// stays: b / a
// writes: #ifdef CU2CL_EMULATOR
__global__ void divide(float* out, unsigned long long* count, float a, float b) {
    out[atomicAdd(count, 1ULL)] = __fdiv_rn(a, b) + b / a;
}
