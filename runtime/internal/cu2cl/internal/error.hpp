// How cu2cl's libraries report failure among themselves. The C API turns an Error into its code.
// Like every header in this folder, it is shared by those libraries and is not installed.
#pragma once

#include <cu2cl/runtime_types.h>

#include <stdexcept>
#include <string>

namespace cu2cl::runtime {

/// what() is a whole sentence for the user, without a prefix or a full stop.
class Error : public std::runtime_error {
public:
    Error(cu2clError_t code, const std::string& message) : std::runtime_error(message), code_(code) {}
    cu2clError_t code() const { return code_; }

private:
    cu2clError_t code_;
};

/// A failure that CUDA would not have had, such as a kernel that the driver cannot build. The program may well not
/// check for it, so the C API also prints it.
class PortError : public Error {
public:
    using Error::Error;
};

/// An allocation is refused, as under CUDA. Programs that probe for memory look only at the call's result.
class AllocationError : public PortError {
public:
    explicit AllocationError(const std::string& message) : PortError(cu2clErrorMemoryAllocation, message) {}
};

/// The environment asks for a device or a route that does not exist. The C API prints it and ends the program.
class SetupError : public PortError {
public:
    using PortError::PortError;
};

/// Call from a catch block. Records the exception as the thread's last error, prints it or ends the program as its
/// type asks, and returns its code.
cu2clError_t report_current_exception() noexcept;

/// Makes the process end with status 1 where it would have ended with 0.
void fail_at_exit();

/// Work was left undone that CUDA would have done. The process fails in the same way, unless this thread sees that.
void note_unseen_failure();
void note_failure_seen();

}  // namespace cu2cl::runtime
