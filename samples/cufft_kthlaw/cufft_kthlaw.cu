// A k-th law correlator: it finds a target in each frame of a sequence, through noise and clutter.
//
//     nvcc cufft_kthlaw.cu -lcufft -o cufft_kthlaw && ./cufft_kthlaw
#include <cuda_runtime.h>
#include <cufft.h>

#include "stages.cuh"
#include "tracking.h"

#define K 0.1f

// Compress the magnitude, keep the phase.
__global__ void kthLaw(cufftComplex* spectrum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        cufftComplex c = spectrum[i];
        float m = powf(sqrtf(c.x * c.x + c.y * c.y), K), a = atan2f(c.y, c.x);
        spectrum[i] = make_float2(m * cosf(a), m * sinf(a));
    }
}

class Correlator {
public:
    Correlator(Size size, const Image& target) : stages_(size), spectrum_(size.area()), target_(size.area()) {
        transform(target, target_.get());
    }

    // Where the target's top left corner lies in the frame. Fills `plane`, if given, with the whole correlation.
    Point locate(const Image& frame, Image* plane) {
        transform(frame, spectrum_.get());
        return stages_.correlate(spectrum_.get(), target_.get(), plane);
    }

private:
    void transform(const Image& image, cufftComplex* spectrum) {
        stages_.padAndTransform(image, spectrum);
        const int n = stages_.points();
        kthLaw<<<blocksFor(n), THREADS>>>(spectrum, n);
        CHECK(cudaGetLastError());
    }

    Stages stages_;
    DeviceArray<cufftComplex> spectrum_;
    DeviceArray<cufftComplex> target_;
};

int main(int argc, char** argv) { return track<Correlator>(argc, argv); }
