// form: shared --single-precision
// before: double gain
// after: float gain = 0.1f * sin((float)phase[0])
// stays: double* phase
__global__ void shape(float* out, const double* phase) {
    double gain = 0.1 * sin(phase[0]);
    out[0] = gain;
}
