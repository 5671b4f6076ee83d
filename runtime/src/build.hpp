// Building OpenCL programs, through the disk cache.
#pragma once

#include <cu2cl/internal/program.hpp>

#include <functional>
#include <map>
#include <string>
#include <tuple>

#include "device.hpp"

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

Handle<cl_kernel> create_kernel(cl_program program, const std::string& name);

/// How the kernel's signature in an edited .cl file differs from its manifest; empty if it does not.
std::string signature_mismatch(cl_program program, const KernelInfo& info);

/// What a variant of a kernel may assume.
struct LaunchFacts {
    /// Zeros for any.
    std::array<unsigned, 3> block{};
    bool has_no_offsets = false;
    bool has_distinct_buffers = false;
};

/// A kernel that is ready to run on one device.
struct BuiltKernel {
    Program* program = nullptr;
    Device* device = nullptr;
    const Form* form = nullptr;
    const KernelInfo* info = nullptr;
    /// Null for a kernel that runs only in `variants`.
    Handle<cl_kernel> handle;
    std::vector<std::pair<LaunchFacts, BuiltKernel*>> variants;
    /// Those that it was built with beyond the usual ones.
    std::string options;
    std::size_t group_size_limit = 0;
    /// From `reqd_work_group_size`; zeros if there is none.
    std::array<std::size_t, 3> required_group{};
    /// Without the launch's dynamic part.
    std::size_t local_bytes = 0;
    /// By size; see kernel_with_room().
    std::map<std::size_t, std::unique_ptr<Program>> with_room;
    /// The same kernel in fewer registers, once NVIDIA's driver has refused a block for lack of them.
    BuiltKernel* lean = nullptr;
};

/// Builds the kernel on its first use, after checking what the manifest says that it needs. The result lives as long as
/// `program`.
BuiltKernel& build_kernel(Program& program, Device& device, std::string_view name);

/// The same in another of the program's forms, which must have the kernel.
BuiltKernel& build_kernel(Program& program, const Form& form, Device& device, std::string_view name);

/// The kernel with further build options, each after a space; itself if it has them.
BuiltKernel& build_variant(BuiltKernel& kernel, const std::string& options);

/// The runtime's own kernel, which finds the device's addresses for the pointer table.
cl_kernel locate_kernel(Device& device);

/// "kernel NAME (FILE:LINE)".
std::string kernel_label(const KernelInfo& kernel);

/// Throws the error for a kernel that `needs` more than the device `has`.
[[noreturn]] void refuse(const KernelInfo& kernel, const Device& device, cu2clError_t code, const std::string& needs,
                         const std::string& has);

struct Program::Builds {
    struct Build {
        Handle<cl_program> program;
        /// Why it cannot be built. Kept, so that each launch does not try again.
        std::string failure;
        /// By kernel.
        std::map<std::string, std::string, std::less<>> mismatches;
        std::map<std::string, BuiltKernel, std::less<>> kernels;
    };
    /// By form, device, and the options that only some kernels get.
    std::map<std::tuple<const Form*, Device*, std::string>, Build> all;
    /// The kernels that run only in variants.
    std::map<std::pair<const KernelInfo*, Device*>, BuiltKernel> unbuilt;
};

}  // namespace cu2cl::runtime
