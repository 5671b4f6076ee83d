// Times SGEMM, FFTs and texture fetches. Build it once with nvcc and once as a port, and run both on the same GPU.
#include <cublas_v2.h>
#include <cufft.h>

#include <cstdio>
#include <vector>

#include "timing.hpp"

__global__ void rotate(cudaTextureObject_t image, float* out) {
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * 4096 + x] = tex2D<float>(image, 0.99F * x - 0.14F * y + 300, 0.14F * x + 0.99F * y - 270);
}

// The median of 15 batches of 10 calls, after one batch that builds the kernels.
template <class Call>
void report(const char* name, int x, int y, Call call) {
    constexpr int calls = 10;
    std::vector<double> samples(16);
    for (double& sample : samples) {
        sample = cu2cl::bench::microseconds_of([&] {
            for (int i = 0; i < calls; ++i) {
                if (call() != 0) std::exit(1);
            }
            cudaDeviceSynchronize();
        });
    }
    std::printf("%-12s %7d x %-5d %9.1f us\n", name, x, y,
                cu2cl::bench::median({samples.begin() + 1, samples.end()}) / calls);
}

int main() {
    constexpr std::size_t floats = std::size_t{2} * 4096 * 4096;
    std::vector<float> host(floats);
    for (std::size_t i = 0; i < floats; ++i) host[i] = static_cast<float>(i * 2654435761U % 1000) / 1000;
    float* in = nullptr;
    float* out = nullptr;
    cudaMalloc(&in, floats * sizeof(float));
    cudaMalloc(&out, floats * sizeof(float));
    cudaMemcpy(in, host.data(), floats * sizeof(float), cudaMemcpyHostToDevice);

    cublasHandle_t blas = nullptr;
    cublasCreate(&blas);
    const float one = 1;
    const float zero = 0;
    for (const int n : {256, 1024, 4096}) {
        report("SGEMM", n, n, [&] {
            return cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, in, n, in + floats / 2, n, &zero, out, n);
        });
    }

    auto* spectrum = reinterpret_cast<cufftComplex*>(out);
    for (const int2 size : {int2{640, 480}, int2{4096, 4096}}) {
        cufftHandle plan = 0;
        cufftPlan2d(&plan, size.y, size.x, CUFFT_R2C);
        report("FFT R2C", size.x, size.y, [&] { return cufftExecR2C(plan, in, spectrum); });
        cufftDestroy(plan);
        cufftPlan2d(&plan, size.y, size.x, CUFFT_C2C);
        cudaMemset(out, 0, floats * sizeof(float));
        report("FFT C2C", size.x, size.y, [&] { return cufftExecC2C(plan, spectrum, spectrum, CUFFT_FORWARD); });
        cufftDestroy(plan);
    }

    cudaResourceDesc resource{cudaResourceTypePitch2D};
    resource.res.pitch2D = {in, cudaCreateChannelDesc<float>(), 4096, 4096, 4096 * sizeof(float)};
    for (const cudaTextureFilterMode filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
        const cudaTextureDesc sampling{{}, filter};
        cudaTextureObject_t image = 0;
        cudaCreateTextureObject(&image, &resource, &sampling, nullptr);
        report(filter == cudaFilterModePoint ? "tex2D point" : "tex2D linear", 4096, 4096, [&] {
            rotate<<<dim3(128, 512), dim3(32, 8)>>>(image, out);
            return cudaGetLastError();
        });
    }
}
