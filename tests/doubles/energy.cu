#ifndef GAIN
#define GAIN 0.5
#endif

__global__ void energy(float* out, const float* in) {
    float sum = 0.0;
    for (int k = 0; k < 4; ++k) sum += in[k] * in[k];
    *out = sum * GAIN;
}
