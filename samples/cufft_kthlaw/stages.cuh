// The stages of the correlator before and after the k-th law, with their kernels.
#pragma once

#include <cuda_runtime.h>
#include <cufft.h>

#include <cfloat>
#include <stdexcept>
#include <string>
#include <vector>

#include "image.h"

#define THREADS 256
#define PEAK_BLOCKS 32

struct Peak {
    float value;
    int index;
};

// Put the image, less its background level, in the top left corner of a field of zeros.
__global__ void pad(const float* image, int width, int height, float background, cufftComplex* field, int fieldWidth,
                    int fieldHeight) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < fieldWidth && y < fieldHeight) {
        float value = x < width && y < height ? image[y * width + x] - background : 0.0f;
        field[y * fieldWidth + x] = make_float2(value, 0.0f);
    }
}

// Correlation is a product with the conjugate spectrum. The scale makes up for the inverse transform's gain.
__global__ void multiplyConjugate(cufftComplex* spectrum, const cufftComplex* target, float scale, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        cufftComplex s = spectrum[i], t = target[i];
        spectrum[i] = make_float2(scale * (s.x * t.x + s.y * t.y), scale * (s.y * t.x - s.x * t.y));
    }
}

// Of two equal peaks the first wins, so the answer does not depend on the order of the search.
__host__ __device__ inline bool higher(Peak a, Peak b) {
    return a.value > b.value || (a.value == b.value && a.index < b.index);
}

// Each block finds the highest point of its share of the correlation.
__global__ void findPeak(const cufftComplex* correlation, int n, Peak* peaks) {
    __shared__ Peak best[THREADS];
    int t = threadIdx.x;
    Peak mine = {-FLT_MAX, 0};
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) {
        Peak here = {correlation[i].x, i};
        if (higher(here, mine)) mine = here;
    }
    best[t] = mine;
    __syncthreads();
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        if (t < stride && higher(best[t + stride], best[t])) best[t] = best[t + stride];
        __syncthreads();
    }
    if (t == 0) peaks[blockIdx.x] = best[0];
}

inline void check(cudaError_t status, const char* call) {
    if (status != cudaSuccess) throw std::runtime_error(std::string(call) + ": " + cudaGetErrorString(status));
}

inline void check(cufftResult status, const char* call) {
    if (status != CUFFT_SUCCESS) throw std::runtime_error(std::string(call) + ": error " + std::to_string(status));
}

#define CHECK(call) check(call, #call)

inline int blocksFor(int n, int threads = THREADS) { return (n + threads - 1) / threads; }

template <class T>
class DeviceArray {
public:
    explicit DeviceArray(size_t count) { CHECK(cudaMalloc(&data_, count * sizeof(T))); }
    ~DeviceArray() { cudaFree(data_); }
    DeviceArray(const DeviceArray&) = delete;
    DeviceArray& operator=(const DeviceArray&) = delete;

    T* get() const { return data_; }

private:
    T* data_ = nullptr;
};

class Stages {
public:
    explicit Stages(Size size) : size_(size), pixels_(size.area()), peaks_(PEAK_BLOCKS) {
        CHECK(cufftPlan2d(&plan_, size.height, size.width, CUFFT_C2C));
    }
    ~Stages() { cufftDestroy(plan_); }
    Stages(const Stages&) = delete;
    Stages& operator=(const Stages&) = delete;

    int points() const { return size_.area(); }

    void padAndTransform(const Image& image, cufftComplex* spectrum) {
        CHECK(cudaMemcpy(pixels_.get(), image.pixels.data(), image.pixels.size() * sizeof(float),
                         cudaMemcpyHostToDevice));
        const dim3 block(32, 8), grid(blocksFor(size_.width, 32), blocksFor(size_.height, 8));
        pad<<<grid, block>>>(pixels_.get(), image.size.width, image.size.height, borderLevel(image), spectrum,
                             size_.width, size_.height);
        CHECK(cudaGetLastError());
        CHECK(cufftExecC2C(plan_, spectrum, spectrum, CUFFT_FORWARD));
    }

    // Turns `spectrum` into its correlation with `target`, and returns the highest point.
    Point correlate(cufftComplex* spectrum, const cufftComplex* target, Image* plane) {
        const int n = points();
        multiplyConjugate<<<blocksFor(n), THREADS>>>(spectrum, target, 1.0f / n, n);
        CHECK(cudaGetLastError());
        CHECK(cufftExecC2C(plan_, spectrum, spectrum, CUFFT_INVERSE));
        findPeak<<<PEAK_BLOCKS, THREADS>>>(spectrum, n, peaks_.get());
        CHECK(cudaGetLastError());

        Peak peaks[PEAK_BLOCKS];
        CHECK(cudaMemcpy(peaks, peaks_.get(), sizeof peaks, cudaMemcpyDeviceToHost));
        Peak best = peaks[0];
        for (const Peak& peak : peaks) {
            if (higher(peak, best)) best = peak;
        }
        if (plane) readRealPart(spectrum, *plane);
        return {best.index % size_.width, best.index / size_.width};
    }

private:
    void readRealPart(const cufftComplex* correlation, Image& plane) const {
        std::vector<cufftComplex> values(points());
        CHECK(cudaMemcpy(values.data(), correlation, values.size() * sizeof values[0], cudaMemcpyDeviceToHost));
        plane.resize(size_);
        for (size_t i = 0; i < values.size(); i++) plane.pixels[i] = values[i].x;
    }

    Size size_;
    DeviceArray<float> pixels_;
    DeviceArray<Peak> peaks_;
    cufftHandle plan_ = 0;
};
