// For a device with a few cores: builds and enqueues what generator/ writes.
#pragma once

#include <cu2cl/internal/opencl.hpp>

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "generator/generator.hpp"
#include "transform.hpp"

namespace cu2cl::fft {

class SerialTransform : public Transform {
public:
    explicit SerialTransform(const Problem& problem) : problem_(problem) {}

    void prepare(const cu2clNativeQueue& device, int direction) override { built(device, false, direction); }
    void enqueue(const cu2clNativeQueue& device, const Operands& operands, int direction) override;

private:
    struct Built {
        std::vector<Pass> passes;
        std::vector<runtime::Handle<cl_kernel>> kernels;
        runtime::Handle<cl_program> program;
        /// The tables, and the buffers that are too large for local memory.
        std::vector<runtime::Handle<cl_mem>> buffers;
    };

    const Built& built(const cu2clNativeQueue& device, bool in_place, int direction);
    Built build(const cu2clNativeQueue& device, bool in_place, int direction) const;

    Problem problem_;
    /// By whether it is in place, and by direction.
    std::map<std::pair<bool, int>, Built> built_;
};

}  // namespace cu2cl::fft
