// Writes a capture, launch by launch.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "base/system/folder.hpp"
#include "capture/record.hpp"

namespace cu2cl::verify {

class CaptureWriter {
public:
    /// The folder must be empty or absent. The launches together never take more than `byte_limit`.
    CaptureWriter(const std::string& path, std::uint64_t byte_limit);

    /// Returns false, having written nothing, if the launch would pass the limit. If it throws or the process is
    /// killed, the earlier launches stay whole.
    bool add(const LaunchRecord& launch);
    /// Records that no launch is missing from the end, and why the capture ends if its program has not.
    void finish(const std::string& reason = {});

    std::uint64_t launches() const { return launches_; }
    std::uint64_t bytes() const { return bytes_; }

private:
    system::Folder root_;
    system::Folder launch_folder_;
    system::Folder buffer_folder_;
    system::Folder kernel_folder_;
    std::uint64_t byte_limit_;
    std::uint64_t launches_ = 0;
    std::uint64_t bytes_ = 0;
    std::set<std::string> stored_;
};

}  // namespace cu2cl::verify
