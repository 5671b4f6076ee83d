// The one thing asked of VkFFT: a batched complex transform of a dense array, in place. Its real, strided and
// out-of-place modes are not used; layout.cl reduces them all to this one.
#pragma once

#include <cu2cl/native.h>

#include <memory>

#include "problem.hpp"
#include "transform.hpp"

namespace cu2cl::fft {

class CoreTransform {
public:
    /// Builds the kernels of one direction, CU2CLFFT_FORWARD or CU2CLFFT_INVERSE.
    CoreTransform(const cu2clNativeQueue& device, const Axes& extents, bool doubles, int direction);
    ~CoreTransform();
    CoreTransform(const CoreTransform&) = delete;
    CoreTransform& operator=(const CoreTransform&) = delete;

    /// Calls must not overlap, on the host or on the device: a long transform has a buffer of its own.
    void enqueue(cl_command_queue queue, Location data);

private:
    struct State;
    /// Null if every axis has one point.
    std::unique_ptr<State> state_;
};

}  // namespace cu2cl::fft
