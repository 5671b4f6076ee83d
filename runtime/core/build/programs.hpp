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
    /// Empty unless it is a form of a module.
    std::string_view manifest{};
};

/// Throws PortError with the driver's log. `accept` sees a program that was built from source,
/// and says whether it may be cached; it is not called for a cached one, and `conditions` is whatever it depends on.
Handle<cl_program> build_program(Device& device, const std::string& source, const std::string& options,
                                 const ProgramName& name, const std::function<bool(cl_program)>& accept = nullptr,
                                 const std::string& conditions = "");

/// The same, without regard to images and offline files.
Handle<cl_program> build_from_source(Device& device, const std::string& source, const std::string& options,
                                     const std::string& label, const std::function<bool(cl_program)>& accept = nullptr,
                                     const std::string& conditions = "");

/// Empty if the driver does not accept it.
Handle<cl_program> load_binary(Device& device, const std::string& binary, const std::string& options);
cl_program program_with(cl_kernel kernel);
/// Empty if the driver does not tell.
std::string binary_of(cl_program program);

}  // namespace cu2cl::runtime
