// PoCL's own cache of compiled code. It offers no device if it cannot write there, and aborts on a damaged file.
#pragma once

#include <filesystem>
#include <string>

#include "device.hpp"

namespace cu2cl::runtime {

/// Call before PoCL starts. Gives it a temporary folder if it cannot write its own.
void prepare_pocl_cache();

/// Lives around a build, and first removes the damaged files that PoCL might use for it. Only PoCL can name a
/// program's folder, so that is found at the first build and noted in cu2cl's cache, with a checksum of each file.
/// Later builds then check that folder alone.
class PoclCacheGuard {
public:
    /// `key` identifies the program. It does nothing for another driver's device.
    PoclCacheGuard(const Device& device, const std::string& key);
    /// Call once the program is built.
    void built();

private:
    /// Empty if there is nothing left to do.
    std::string key_;
    std::filesystem::file_time_type start_;
};

}  // namespace cu2cl::runtime
