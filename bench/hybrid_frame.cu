// Usage: hybrid_frame [--json]
// A frame of the sample with kthLaw on the device of CU2CL_DEVICE and the rest on CUDA, against the sum of its parts,
// each timed alone: CUDA's stages, kthLaw on data that is already on its device, and for another device than CUDA's
// one copy of the spectrum each way. The standard error shows those parts.
#define main sample_main
#include "hybrid-sample/cufft_kthlaw.cu"  // as `cu2cl --only kthLaw` has written it
#undef main

#include "figures.hpp"
#include "kernel_alone.hpp"
#include "timing.hpp"

namespace {

using cu2cl::bench::median;
using cu2cl::bench::microseconds_of;

constexpr int frames = 101;

/// Of calls in a row, so that no part pays for a change between the two APIs.
template <class Work>
double median_time(Work work) {
    std::vector<double> times;
    for (int frame = 0; frame < frames; ++frame) times.push_back(work());
    return median(times);
}

}  // namespace

int main(int argc, char** argv) try {
    const Size size = standardSize;
    const int n = size.area();
    const std::size_t bytes = n * sizeof(cufftComplex);
    Scene scene(size, Options().noise);
    Image frame;
    scene.render(0, frame);

    Correlator hybrid(size, scene.target());
    const double whole = median_time([&] {
        Point found{};
        const double time = microseconds_of([&] { found = hybrid.locate(frame, nullptr); });
        if (found.x != scene.corner(0).x || found.y != scene.corner(0).y) throw std::runtime_error("a wrong result");
        return time;
    });

    Stages stages(size);
    const DeviceArray<cufftComplex> spectrum(n), target(n);
    stages.padAndTransform(scene.target(), target.get());
    const double on_cuda = median_time([&] {
        return microseconds_of([&] {
            stages.padAndTransform(frame, spectrum.get());
            stages.correlate(spectrum.get(), target.get(), nullptr);
        });
    });

    // CUDA's own GPU needs no copy.
    const bool same_gpu = cu2cl::interop::SharedBuffer(1).sharing() == cu2cl::interop::Sharing::external;
    void* pinned = nullptr;
    CHECK(cudaMallocHost(&pinned, bytes));
    stages.padAndTransform(frame, spectrum.get());
    const double copies = same_gpu ? 0 : median_time([&] {
        return microseconds_of([&] {
            CHECK(cudaMemcpyAsync(pinned, spectrum.get(), bytes, cudaMemcpyDefault));
            CHECK(cudaStreamSynchronize(nullptr));
            CHECK(cudaMemcpyAsync(spectrum.get(), pinned, bytes, cudaMemcpyDefault));
            CHECK(cudaStreamSynchronize(nullptr));
        });
    });

    CHECK(cudaMemcpy(pinned, spectrum.get(), bytes, cudaMemcpyDeviceToHost));
    const cu2cl::bench::KernelAlone alone(reinterpret_cast<const void*>(kthLaw), pinned, bytes);
    const double kernel = median_time([&] { return alone.microseconds(blocksFor(n), THREADS, n); });

    CHECK(cudaFreeHost(pinned));

    std::fprintf(stderr, "us: CUDA's stages %.0f, kthLaw %.0f, copies %.0f\n", on_cuda, kernel, copies);
    cu2cl::bench::print_figures({{"the sample's hybrid frame", whole, on_cuda + kernel + copies, "us"}}, argc, argv);
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
