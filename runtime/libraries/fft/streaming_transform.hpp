// For an FPGA: builds and enqueues the pipelines of generator/streaming.hpp.
#pragma once

#include <cu2cl/internal/opencl.hpp>

#include <map>
#include <vector>

#include "generator/streaming.hpp"
#include "transform.hpp"

namespace cu2cl::fft {

class StreamingTransform : public Transform {
public:
    explicit StreamingTransform(const Problem& problem) : problem_(problem) {}

    std::size_t scratch_bytes() const override { return streaming_scratch_bytes(problem_); }
    /// Builds nothing: an image has only the kernels that were launched.
    void prepare(const cu2clNativeQueue& /*device*/, int /*direction*/) override {}
    void enqueue(const cu2clNativeQueue& device, const Operands& operands, int direction) override;

private:
    struct Built {
        std::vector<StreamingLaunch> launches;
        runtime::Handle<cl_program> program;
        std::vector<runtime::Handle<cl_kernel>> kernels;
    };

    Built build(const cu2clNativeQueue& device, bool in_place, int direction) const;

    Problem problem_;
    /// By whether it is in place, and by direction.
    std::map<std::pair<bool, int>, Built> built_;
};

}  // namespace cu2cl::fft
