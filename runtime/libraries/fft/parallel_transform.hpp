// For a device with many threads: VkFFT's kernels, between those of layout.cl.
#pragma once

#include <optional>

#include "core_transform.hpp"
#include "layout_kernels.hpp"
#include "transform.hpp"

namespace cu2cl::fft {

class ParallelTransform : public Transform {
public:
    explicit ParallelTransform(const Problem& problem) : problem_(problem) {}

    void prepare(const cu2clNativeQueue& device, int direction) override { core(device, direction); }
    void enqueue(const cu2clNativeQueue& device, const Operands& operands, int direction) override;

private:
    CoreTransform& core(const cu2clNativeQueue& device, int direction);

    Problem problem_;
    std::optional<CoreTransform> forward_;
    std::optional<CoreTransform> inverse_;
    std::optional<LayoutKernels> layout_;
};

}  // namespace cu2cl::fft
