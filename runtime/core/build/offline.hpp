// Programs that are compiled ahead of time, for a device that cannot compile. docs/targets.md describes
// CU2CL_EXPORT, CU2CL_BINARIES and CU2CL_OFFLINE.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/device/devices.hpp"

namespace cu2cl::runtime {

/// Nothing if there is no such file. Throws PortError.
std::optional<std::string> read_offline_file(const std::filesystem::path& path);

/// The same on a board and on its emulator.
std::string program_id(const std::string& source, const std::string& options);

/// Whether the device has no compiler, or is to be treated as if it had none.
bool is_offline(const Device& device);

bool is_exporting();

/// Whether programs are exported or loaded, so that they must not depend on the launches of one run.
bool uses_offline_files(const Device& device);

/// The files of one program. Their name holds a checksum of the source, so a stale binary is never found.
class OfflineFiles {
public:
    OfflineFiles(const Device& device, std::string_view stem, const std::string& source, const std::string& options);

    struct Binary {
        std::filesystem::path path;
        std::string bytes;
    };

    /// Throws PortError for a damaged one, and if there is none for a device that may not compile.
    std::optional<Binary> find_binary() const;

    /// Writes the source, and the binary unless it is empty. Throws PortError if it cannot.
    void write(const std::string& binary) const;

private:
    std::string binary_name() const;

    const Device& device_;
    const std::string& source_;
    std::string name_;
};

/// The device for a library that generates its kernels at run time: `wanted`, unless that is offline.
Device& device_that_compiles(Devices& devices, Device& wanted, std::string_view library);

}  // namespace cu2cl::runtime
