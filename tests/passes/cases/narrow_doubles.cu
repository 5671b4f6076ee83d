// form: shared
// before: float sum = 0.0;
// after: float sum = 0.0f;
// after: x / 255.0f
// after: x >= 0.1f
// after: cu2cl_rounded_product(x, x) + 1.0f
// after: M_PI_F
// after: 34.557518f /* FACTOR * M_PI */
// stays: x * 0.1;
#define FACTOR 11
__global__ void shape(float* out, float x) {
    float sum = 0.0;
    out[0] = x / 255.0;
    if (x > 0.1) sum = M_PI;
    out[1] = x * x + 1.0;
    out[2] = x * 0.1;
    out[3] = sum;
    out[4] = FACTOR * M_PI;
}
