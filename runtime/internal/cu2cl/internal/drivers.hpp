// Finds OpenCL devices. The ICD loader loads the drivers that the system has registered. It knows nothing of the
// emulator, Oclgrind or the DSP, and cannot be told later, so those are loaded here, each when a search needs it.
#pragma once

#include <cu2cl/native.h>

#include <string>
#include <string_view>
#include <vector>

namespace cu2cl::runtime {

struct FoundDevice {
    cl_platform_id platform = nullptr;
    cl_device_id id = nullptr;
    /// See device_kind().
    std::string kind;
    std::string name;
    std::string platform_name;
    std::string library;
    /// In another machine, behind PoCL's remote driver. The platform is then PoCL, whatever drives the device.
    bool remote = false;
    /// Why its results cannot be trusted; usually empty. Only its index or its name selects such a device.
    std::string_view refusal{};
};

/// Every device, in the order that a numeric selector counts them.
std::vector<FoundDevice> list_devices();

/// The device of a kind, of an index, or with `selector` in its name. An empty selector asks for a GPU, else a CPU;
/// if that finds nothing it throws PortError. Any other that finds nothing throws SetupError.
FoundDevice find_device(std::string_view selector);

/// Why drivers that are installed offer no device, in a sentence for each.
std::vector<std::string> driver_failures();

/// How to install a kind of device; empty for a word that is no kind.
std::string_view installation_advice(std::string_view kind);

}  // namespace cu2cl::runtime
