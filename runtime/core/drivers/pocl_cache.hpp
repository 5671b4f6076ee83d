// PoCL's own cache of compiled code. It offers no device if it cannot write there, and aborts on a damaged file.
#pragma once

#include <cu2cl/internal/traits.hpp>

#include <filesystem>
#include <string>

namespace cu2cl::runtime {

inline constexpr std::string_view pocl_platform = "Portable Computing Language";

/// Call before PoCL starts. Gives it a temporary folder if it cannot write its own.
void prepare_pocl_cache();

/// Call as the program ends, since PoCL compiles more at each launch with a new size of block.
void seal_pocl_cache();

/// Lives around a build, and first removes the damaged files that PoCL might use for it. Only PoCL can name a
/// program's folder, so that is found at the first build and noted in cu2cl's cache, with a checksum of each file.
/// Later builds then check that folder alone.
class PoclCacheGuard {
public:
    /// `key` identifies the program. It does nothing for another driver's device.
    PoclCacheGuard(const DriverTraits& traits, const std::string& key);
    /// Call once the program is built.
    void built();

private:
    /// Empty if there is nothing left to do.
    std::string key_;
    std::filesystem::file_time_type start_;
};

}  // namespace cu2cl::runtime
