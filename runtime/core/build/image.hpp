// The image that `cu2cl board` has made, from which an FPGA takes all of its kernels. Guarded by runtime_mutex().
#pragma once

#include <filesystem>

#include "core/device/device.hpp"
#include "format/image.hpp"

namespace cu2cl::runtime {

class LoadedImage {
public:
    /// Null unless the device is an FPGA, and CU2CL_BINARIES names the folder of an image. Throws PortError.
    static const LoadedImage* of(const Device& device);

    const format::Image& description() const { return description_; }
    /// The device's one program, which is loaded at the first call.
    cl_program program(Device& device) const;

    /// "the image in DIR"
    std::string label() const { return "the image in " + folder_.string(); }
    /// How to make one that also fits this run.
    std::string advice() const;
    /// Throws the error for `what`, a kernel or a whole program, that it does not have.
    [[noreturn]] void refuse_absent(const std::string& what, const std::string& program_id,
                                    const std::string& program_label) const;

private:
    explicit LoadedImage(std::filesystem::path folder);

    std::string binary_for(const Device& device) const;

    std::filesystem::path folder_;
    format::Image description_;
};

}  // namespace cu2cl::runtime
