// flags: --use_fast_math
// What that flag changes, against the host's doubles.
#include <cmath>

#include "../conformance/core/support.h"

const int n = 1024, results = 8;

template <class T> __host__ __device__ void compute(T* out, T x, T y, int i) {
    const T magnitude = pow(sqrt(x * x + y * y), (T)0.1), angle = atan2(y, x);
    out[0] = magnitude * cos(angle);
    out[1] = magnitude * sin(angle);
    out[2] = exp(-x * x / 7) / (i + 1);
    out[3] = log(fabs(x)) + log10(fabs(y)) - log2(x * x);
    out[4] = tan(x / 9);
    out[5] = i / y / x;
    out[6] = x;
    out[6] /= y - 20;
    out[7] = sqrt(x * 0) + pow(y * y * 0, (T)2.5) + exp(-200 - x * x);
}

__global__ void fast(float* out, const float* in) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    compute(out + results * i, in[i], in[n + i], i);
}

int main() {
    std::vector<float> in(2 * n);
    for (float& value : in) value = (rnd(20000) - 9999.5f) / 1000;
    float* out = device_zeros<float>(results * n);
    fast<<<n / 256, 256>>>(out, upload(in));
    const std::vector<float> got = download(out, results * n);
    int wrong = 0;
    for (int i = 0; i < n; i++) {
        double wanted[results];
        compute<double>(wanted, in[i], in[n + i], i);
        for (int k = 0; k < results; k++) {
            if (std::fabs(got[results * i + k] - wanted[k]) <= 2e-6 * (1 + std::fabs(wanted[k]))) continue;
            if (++wrong < 10) printf("result %d of %g, %g: %g, not %g\n", k, in[i], in[n + i], got[results * i + k], wanted[k]);
        }
    }
    return finish() || wrong != 0;
}
