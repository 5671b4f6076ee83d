// Runs a module's kernels apart from the program's own memory and streams: for verification, replay and hybrid
// launches. Everything here is thread-safe and throws Error.
#pragma once

#include <cu2cl/internal/error.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "format/manifest.hpp"

namespace cu2cl::runtime {

using format::Access;
using format::ArgumentInfo;
using format::ArgumentKind;
using format::InitialValue;
using format::KernelInfo;
using format::Manifest;
using format::Need;
using format::ParameterInfo;
using format::VariableInfo;

class Device;

/// Opens the device that `selector` names, as in CU2CL_DEVICE; an empty one names the program's own. It stays open.
Device& open_device(std::string_view selector);
/// "gpu", "cpu", "fpga-emu", "dsp", "oclgrind" or "accelerator".
const std::string& device_kind(const Device& device);
/// What its driver calls it.
const std::string& device_name(const Device& device);

/// What the device's driver compiles the source to. `label` is for messages.
std::string build_binary(Device& device, const std::string& source, const std::string& options,
                         const std::string& label);

struct Geometry {
    std::array<unsigned, 3> grid{1, 1, 1};
    std::array<unsigned, 3> block{1, 1, 1};
    std::size_t shared_bytes = 0;
};

using Bytes = std::vector<std::byte>;

/// The contents of one allocation.
struct MemoryImage {
    /// As the program's pointers hold it.
    std::uint64_t address = 0;
    Bytes bytes;
    /// The name of the module's variable that this is, if any.
    std::string variable;
    /// What the launch may do to it, through all of its arguments together.
    Access access = Access::none;
};

/// What a kernel printed, and how it ended.
struct KernelOutput {
    std::string standard_output;
    std::string standard_error;
    /// cu2clErrorAssert after a failed assert, cu2clErrorLaunchFailure after a trap.
    cu2clError_t status = cu2clSuccess;
    /// From enqueue to completion, without building and copying.
    double seconds = 0;
    /// That the kernel executed; 0 on a device that does not count them.
    std::uint64_t packets = 0;
};

/// One .cl file with its manifest.
struct Form {
    /// If `source` was edited, the manifest's accesses are widened to everything that is not const.
    Form(std::string source, std::string manifest_text);

    std::string source;
    std::string manifest_text;
    Manifest manifest;
    bool edited;
};

/// The forms of one module, the portable one first. Each is built for a device when it first runs there.
class Program {
public:
    explicit Program(std::vector<Form> forms);
    ~Program();
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    const std::vector<Form>& forms() const { return forms_; }
    /// The form in which `device` runs the kernel with this KernelInfo::name.
    const Form& form_for(const Device& device, std::string_view kernel) const;

    /// Runs a kernel on copies of `memory`, waits, and stores the results in the images that it may have written.
    /// `parameters` has the bytes of each CUDA parameter. `memory` must hold every variable that the kernel uses.
    KernelOutput run(Device& device, std::string_view kernel, const Geometry& geometry,
                     const std::vector<Bytes>& parameters, std::vector<MemoryImage>& memory);

    /// What has been built so far; for the runtime alone.
    struct Builds;
    Builds& builds() { return *builds_; }

private:
    std::vector<Form> forms_;
    std::unique_ptr<Builds> builds_;
};

}  // namespace cu2cl::runtime
