// Runs a hybrid program's kernel on the OpenCL device's own memory, as a full port would. The runtime's API and CUDA's
// cannot be used in one file.
#pragma once

#include <cstddef>

namespace cu2cl::bench {

/// For a kernel that takes a pointer and a count.
class KernelAlone {
public:
    KernelAlone(const void* kernel, const void* input, std::size_t bytes);
    ~KernelAlone();
    KernelAlone(const KernelAlone&) = delete;
    KernelAlone& operator=(const KernelAlone&) = delete;

    /// Of a run on a fresh copy of the input.
    double microseconds(unsigned grid, unsigned block, int count) const;

private:
    /// Launches it, and waits.
    void run(unsigned grid, unsigned block, int count) const;

    const void* kernel_;
    const void* input_;
    std::size_t bytes_;
    void* data_ = nullptr;
};

}  // namespace cu2cl::bench
