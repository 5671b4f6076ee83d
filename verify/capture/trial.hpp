// Runs a recorded launch again on some device, from the same inputs, and compares what it leaves in memory.
// Live verification and replay are both this.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/system/descriptor.hpp"
#include "capture/record.hpp"
#include "capture/views.hpp"
#include "checks/examine.hpp"

namespace cu2cl::verify {

/// Oclgrind reports races and bad accesses only as text, so this has it write to a file and reads that.
class OclgrindLog {
public:
    /// Must be made before any device is opened.
    OclgrindLog();
    /// What it has reported since the last call; empty if nothing.
    std::string take();

private:
    system::MemoryFile file_;
    std::uint64_t taken_ = 0;
    bool silenced_ = false;
};

/// A check of `reference` that has yet to get its outputs.
Check check_for(const LaunchRecord& reference, const DeviceIdentity& port);

/// `program` is that of the launch, or a substitute. A kernel that cannot run is a failed check, not an exception.
Check run_trial(const LaunchRecord& reference, runtime::Program& program, runtime::Device& device, Findings& findings,
                OclgrindLog* log = nullptr);

}  // namespace cu2cl::verify
