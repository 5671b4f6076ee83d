// For --single-precision. Prints whether the kernels compute in float or in double, and fails if they are wrong as either.
#include <cfloat>
#include <cmath>

#include "../conformance/core/support.h"

#define RATE 0.1
typedef double real;
const int n = 64;

__host__ __device__ real window(real t, int order = 2) { return 0.54 - 0.46 * cos(2 * M_PI * t) + pow(t, order) / order; }

__host__ __device__ float shaped(float x, int i) {
    const double taps[2][2] = {{0.1, 0.2}, {0.3}};
    double sums[2] = {}, least = DBL_MAX, s, c, whole;
    for (int k = 0; k < 4; k++) sums[k & 1] += taps[k / 2][k & 1] * exp(-RATE * x * k);
    sincos(x * 0.7, &s, &c);
    for (double t = 0; t < 0.9; t += 0.25) least = fmin(least, window(t) + (double)i / n);
    const double part = modf(x + 0.305, &whole);
    int exponent;
    whole++;
    if (part) least *= frexp(3.0 * part + 4.1, &exponent);
    return sums[0] - sums[1] + s * c + least + whole + (int)(i * 0.5 + 0.1) + (i > 7 ? 1e-3 : sqrt((double)i)) + (i, 0.2 * x);
}

// Its buffers are floats, so it needs no doubles at all.
__global__ void shape(float* out, const float* in) {
    __shared__ double staged[n];
    staged[threadIdx.x] = shaped(in[threadIdx.x], threadIdx.x);
    __syncthreads();
    const double own = staged[n - 1 - threadIdx.x];
    out[threadIdx.x] = __shfl_xor_sync(~0u, own, 1);
}

// The loop of CUDA's guide. Were its variables rounded, it would lose a sum.
__device__ double add(double* address, double value) {
    double old = *address, assumed;
    do {
        assumed = old;
        old = __longlong_as_double(atomicCAS((unsigned long long*)address, __double_as_longlong(assumed),
                                             __double_as_longlong(value + assumed)));
    } while (assumed != old);
    return old;
}

struct Sample {
    double value;
    int count;
};
__constant__ double offset = 1e-9;

__device__ void triple(double& value) { value *= 3; }

// What the host sees keeps its layout, and a plain copy all its bits.
__global__ void stored(double* out, const Sample* in, double gain, double* total) {
    const int i = threadIdx.x;
    double pointed_to = in[i].value, s;
    triple(pointed_to);
    out[i] = in[i].value;
    out[n + i] = (1 + offset * gain) - 1;
    out[2 * n + i] = pointed_to;
    out[2 * n + i] += in[i].count * gain;
    sincos(gain * 0.1, &s, &out[3 * n + i]);
    add(total, s);
}

int main() {
    bool is_right = true;
    const auto expect = [&](const char* what, double got, double wanted, double tolerance) {
        if (std::fabs(got - wanted) <= tolerance * std::fabs(wanted)) return;
        printf("%s: %.17g, not %.17g\n", what, got, wanted);
        is_right = false;
    };
    std::vector<float> in(n);
    std::vector<Sample> samples(n);
    for (int i = 0; i < n; i++) in[i] = 0.37f * i, samples[i] = {1.0 / (i + 3), i};
    float* out = device_zeros<float>(n);
    shape<<<1, n>>>(out, upload(in));
    const std::vector<float> shapes = download(out, n);
    for (int i = 0; i < n; i++) expect("shape", shapes[(n - 1 - i) ^ 1], shaped(in[i], i), 1e-5);

    double *wide = device_zeros<double>(4 * n), *total = upload(std::vector<double>{0.1});
    stored<<<1, n>>>(wide, upload(samples), 2.0, total);
    const std::vector<double> got = download(wide, 4 * n);
    for (int i = 0; i < n; i++) {
        expect("copy", got[i], samples[i].value, 0);
        expect("sum", got[2 * n + i], 3 * samples[i].value + 2 * i, 1e-6);
        expect("cosine", got[3 * n + i], std::cos(0.2), 1e-6);
    }
    expect("total", download(total, 1)[0], 0.1 + n * std::sin(0.2), 1e-6);
    puts(got[n] == 0 ? "float" : "double");
    return finish() || !is_right;
}
