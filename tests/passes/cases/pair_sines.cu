// form: cpu
// before: sin(angle)
// after: sincos(angle, &cosine)
__global__ void turn(float* out, float angle) { *out = sinf(angle) + cosf(angle); }
