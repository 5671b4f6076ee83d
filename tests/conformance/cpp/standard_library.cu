// The parts of std and cuda::std that kernels use, and __managed__ variables.
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <tuple>
#include <utility>
#include <cuda/std/array>
#include <cuda/std/cmath>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/tuple>
#include <cuda/std/utility>
#include "../core/support.h"

__managed__ int counter = 5;
__device__ __managed__ float results[32];
struct Settings { char mode; double gain; int *target; };
__managed__ Settings settings = {'m', 0.5, nullptr};

template <class T> __device__ cuda::std::pair<T, int> largest(const cuda::std::array<T, 4> &values) {
    cuda::std::pair<T, int> best{cuda::std::numeric_limits<T>::lowest(), -1};
    for (int i = 0; i < (int)values.size(); i++)
        if (values[i] > best.first) best = cuda::std::make_pair(values[i], i);
    return best;
}

__global__ void containers(cuda::std::array<float, 4> given, std::array<int, 3> plain, int v) {
    float *out = results;
    auto [value, position] = largest(given);
    *out++ = value, *out++ = position;
    cuda::std::array<short, 4> own{{(short)v, 9, -3, 2}};
    cuda::std::array<short, 4> same;
    same.fill(9);
    own[1] = same[2];
    cuda::std::swap(own[0], own.back());
    for (short s : own) *out++ = s;
    *out++ = std::min(v, plain[1]) + 10 * std::max({v, plain[0], plain.back()}) + 100 * std::clamp(v, 1, 3);
    *out++ = std::numeric_limits<unsigned char>::max() + std::numeric_limits<float>::epsilon() * (1 << 23);
    std::pair<int, float> pair(v, 1.5f);
    cuda::std::tuple<int, char, double> triple(v, 'a', 0.25);
    cuda::std::get<2>(triple) += pair.second;
    auto &[whole, letter, real] = triple;
    *out++ = whole + letter + real + std::get<0>(pair);
    *out++ = std::sqrt(4.0f * v * v) + cuda::std::fabs(-0.5f) + std::floor(2.75) + std::isnan(given[0]) + std::abs(-v);
    atomicAdd(&counter, v);
    settings.target[1] = (int)(settings.gain * settings.mode);
}

__global__ void rotate(cuda::std::complex<float> *z, const std::complex<double> *plain, float *out) {
    cuda::std::complex<float> w = z[threadIdx.x], unit(0, 1);
    w = w * unit + 2.0f;
    w *= cuda::std::conj(w) - cuda::std::complex<float>(1, 0);
    w /= cuda::std::complex<float>(0, 2);
    z[threadIdx.x] = -w * 0.5f;
    out[threadIdx.x] = cuda::std::norm(z[threadIdx.x]) + (float)plain[threadIdx.x].imag() + roundf(cuda::std::abs(cuda::std::complex<float>(3, 4)));
    out[4 + threadIdx.x] = roundf(100 * cuda::std::exp(unit * (float)threadIdx.x).real()) + roundf(100 * cuda::std::arg(unit));
}

int main() {
    settings.target = device_zeros<int>(2);
    for (int pass = 0; pass < 2; pass++) {
        counter *= 2;
        containers<<<1, 1>>>({{1.5f, -2, 8.25f, 3}}, {{4, 2, 11}}, 5 + pass);
        cudaDeviceSynchronize();
        printf("counter %d:", counter);
        for (int i = 0; i < 10; i++) printf(" %g", results[i]);
        printf("\n");
    }
    list("through a managed struct", settings.target, 2);

    using Complex = cuda::std::complex<float>;
    Complex *z = upload(std::vector<Complex>{{1, 2}, {-3, 0.5f}, {0, 0}, {4, -1}});
    rotate<<<1, 4>>>(z, upload(std::vector<std::complex<double>>(4, {1, 7})), results + 16);
    std::vector<Complex> turned = download(z, 4);
    for (int i = 0; i < 4; i++) printf("(%g, %g) %g %g\n", turned[i].real() + 0.0, turned[i].imag() + 0.0, results[16 + i], results[20 + i]);
    int copied = 0;
    cudaMemcpyFromSymbol(&copied, counter, sizeof copied);
    printf("symbol %d, alignment %d\n", copied, (int)alignof(Complex));
    return finish();
}
