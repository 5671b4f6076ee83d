#include "kernel_alone.hpp"

#include <cu2cl/runtime.h>

#include <array>
#include <stdexcept>

#include "timing.hpp"

namespace cu2cl::bench {
namespace {

void check(cu2clError_t status) {
    if (status != cu2clSuccess) throw std::runtime_error(cu2clGetLastErrorMessage());
}

}  // namespace

KernelAlone::KernelAlone(const void* kernel, const void* input, std::size_t bytes)
    : kernel_(kernel), input_(input), bytes_(bytes) {
    check(cu2clMalloc(&data_, bytes));
}

KernelAlone::~KernelAlone() { cu2clFree(data_); }

void KernelAlone::run(unsigned grid, unsigned block, int count) const {
    void* data = data_;
    std::array<void*, 2> arguments{&data, &count};
    check(cu2clLaunchKernel(kernel_, grid, block, arguments.data(), 0, nullptr));
    check(cu2clStreamSynchronize(nullptr));
}

double KernelAlone::microseconds(unsigned grid, unsigned block, int count) const {
    check(cu2clMemcpy(data_, input_, bytes_, cu2clMemcpyHostToDevice));
    return microseconds_of([&] { run(grid, block, count); });
}

}  // namespace cu2cl::bench
