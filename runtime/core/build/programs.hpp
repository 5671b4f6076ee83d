// Building OpenCL programs, through the disk cache.
#pragma once

#include <functional>
#include <string>

#include "core/device/device.hpp"

namespace cu2cl::runtime {

struct ProgramName {
    /// For messages.
    std::string label;
    /// Begins the names of its offline files.
    std::string stem;
};

/// Throws PortError with the driver's log. `accept` sees a program that was built from source,
/// and says whether it may be cached; it is not called for a cached one, and `conditions` is whatever it depends on.
Handle<cl_program> build_program(Device& device, const std::string& source, const std::string& options,
                                 const ProgramName& name, const std::function<bool(cl_program)>& accept = nullptr,
                                 const std::string& conditions = "");

}  // namespace cu2cl::runtime
