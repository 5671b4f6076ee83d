// form: shared
// before: pow(x, 2.0f)
// after: cu2cl_square_float(x)
// after: fmin(x, 1.0f)
// stays: cu2cl_fmax_float(x, 0.0f)
__global__ void shape(float* out, float x) {
    out[0] = powf(x, 2.0f);
    out[1] = fminf(x, 1.0f);
    out[2] = fmaxf(x, 0.0f);
}
