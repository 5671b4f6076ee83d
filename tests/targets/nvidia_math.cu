// The functions that the nvidia form computes by itself, against CUDA's documented bounds. Floats are all compared with
// the device's double function, and doubles with the host's long double.
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

struct Erfc {
    template <class T> __device__ T operator()(T x) const { return erfc(x); }
};
struct Atan {
    template <class T> __device__ T operator()(T x) const { return atan(x); }
};
struct Tanh {
    template <class T> __device__ T operator()(T x) const { return tanh(x); }
};

// In units of the last place of the rounded result, as CUDA counts them. A wrong NaN or sign of zero is far off.
template <class Function>
__global__ void worstError(unsigned* worst, Function function) {
    unsigned own = 0;
    for (unsigned high = 0; high < 4096; high++) {
        const float x = __uint_as_float(high << 20 | (blockIdx.x * blockDim.x + threadIdx.x));
        const float got = function(x), wanted = (float)function((double)x);
        if (got != got && wanted != wanted) continue;
        const unsigned a = __float_as_uint(got), b = __float_as_uint(wanted);
        own = max(own, a > b ? a - b : b - a);
    }
    atomicMax(worst, own);
}

template <class Function>
bool isWithin(const char* name, unsigned bound) {
    unsigned *device, worst = ~0u;
    cudaMalloc(&device, sizeof worst);
    cudaMemset(device, 0, sizeof worst);
    worstError<<<4096, 256>>>(device, Function{});
    const bool ran = cudaGetLastError() == cudaSuccess;
    cudaMemcpy(&worst, device, sizeof worst, cudaMemcpyDeviceToHost);
    cudaFree(device);
    std::printf("%s: %u of %u\n", name, worst, bound);
    return ran && worst <= bound;
}

__global__ void circle(double* values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const double x = values[i];
    values[i] = i % 2 ? sin(x) : cos(x);
    sincos(x, &values[n + i], &values[2 * n + i]);
}

double distance(double got, long double exact) {
    const double wanted = (double)exact;
    if (std::isnan(got) || std::isnan(wanted)) return std::isnan(got) == std::isnan(wanted) ? 0 : INFINITY;
    if (std::signbit(got) != std::signbit(wanted)) return INFINITY;
    return std::fabs(got - wanted) / (std::nextafter(std::fabs(wanted), INFINITY) - std::fabs(wanted));
}

bool circleIsWithin(double bound) {
    std::vector<double> angles{0.0, 0.0, -0.0, -0.0, 5e-324, 5e-324, INFINITY, -INFINITY, NAN, NAN, 1e300, -1e300};
    std::mt19937_64 random(1);
    for (int i = 0; i < 1000000; i++) {
        const double angle = std::ldexp((double)(long long)random(), -63 + (int)(random() % 44) - 10);
        // Next to a multiple of pi/2, the reduction cancels most.
        angles.push_back(i % 3 ? angle : (double)(std::rint(angle) * M_PI_2l));
    }
    const int n = angles.size();
    std::vector<double> results(3 * n);
    double* device;
    cudaMalloc(&device, results.size() * sizeof(double));
    cudaMemcpy(device, angles.data(), n * sizeof(double), cudaMemcpyHostToDevice);
    circle<<<(n + 255) / 256, 256>>>(device, n);
    cudaMemcpy(results.data(), device, results.size() * sizeof(double), cudaMemcpyDeviceToHost);
    cudaFree(device);
    double worst = 0;
    for (int i = 0; i < n; i++) {
        const long double sine = sinl(angles[i]), cosine = cosl(angles[i]);
        worst = std::fmax(worst, distance(results[i], i % 2 ? sine : cosine));
        worst = std::fmax(worst, std::fmax(distance(results[n + i], sine), distance(results[2 * n + i], cosine)));
    }
    std::printf("sin, cos and sincos: %g of %g\n", worst, bound);
    return worst <= bound;
}

int main() {
    const bool floats = isWithin<Erfc>("erfcf", 4) & isWithin<Atan>("atanf", 2) & isWithin<Tanh>("tanhf", 2);
    return circleIsWithin(2) && floats ? 0 : 1;
}
