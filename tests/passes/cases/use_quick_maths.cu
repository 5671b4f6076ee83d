// form: ti-c66x --nvcc=--use_fast_math
// after: cu2cl_quick_exp(x)
// after: cu2cl_quick_sincos_private(x, &cosine)
// after: * (1.0f / y)
// stays: atan2(y, x)
__global__ void shape(float* out, float x, float y) {
    out[0] = expf(x) / y;
    out[1] = sinf(x) * cosf(x) + atan2f(y, x);
}
