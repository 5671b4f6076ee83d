// Pointers into no allocation, such as freed ones. CUDA fails a kernel only if it follows one, so they are passed on
// with a value that faults.
#pragma once

#include <map>

#include "core/memory/allocation.hpp"

namespace cu2cl::runtime {

class StrayPointers {
public:
    struct Arguments {
        cl_mem buffer;
        Address offset;
    };

    /// What a kernel on `device` gets for a pointer into no allocation. It keeps its value if the device can hold it.
    Arguments divert(Address pointer, Device& device);

private:
    /// With a null buffer, the compilers of such devices take a pointer for null whatever its offset.
    std::map<Device*, Handle<cl_mem>> anchors_;
};

}  // namespace cu2cl::runtime
