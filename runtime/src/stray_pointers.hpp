// Device pointers into no allocation, such as freed ones. CUDA fails a kernel only if it follows one, and on a device
// that works in this process that would crash the program. So the kernel is given an address in pages that nothing else
// touches, and those are looked at afterwards.
#pragma once

#include <cu2cl/internal/system.hpp>

#include <map>
#include <memory>
#include <vector>

#include "memory.hpp"

namespace cu2cl::runtime {

class StrayPointers {
public:
    struct Arguments {
        cl_mem buffer;
        Address offset;
    };

    /// What a kernel on `device` gets for a pointer into no allocation. Any but a device pointer keeps its value.
    Arguments divert(Address pointer, Device& device);
    /// Call after each launch.
    void launched(Point point);
    /// Whether a kernel has followed one so far. It does not wait.
    bool followed();

private:
    std::unique_ptr<system::UntouchedPages> pages_;
    /// At the start of the pages. With a null buffer, compilers take a pointer for null whatever its offset.
    std::map<Device*, Handle<cl_mem>> anchors_;
    bool diverted_ = false;
    /// Launches that were given one, and may not have ended.
    std::vector<Point> pending_;
};

}  // namespace cu2cl::runtime
