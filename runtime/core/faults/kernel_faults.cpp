#include "core/faults/kernel_faults.hpp"

#include <cu2cl/internal/messages.hpp>

#include <dlfcn.h>
#include <unwind.h>

#include <atomic>
#include <csignal>
#include <string_view>
#include <utility>

#include "core/faults/frame_exit.hpp"

namespace cu2cl::runtime {
namespace {

std::atomic<bool> faulted{false};

/// What handled a signal before us.
struct Displaced {
    struct sigaction latest{};
    /// For when `latest` passes the signal back to us.
    struct sigaction first{};
    bool known = false;
};
Displaced displaced_segv;
Displaced displaced_bus;

Displaced& displaced(int signal) { return signal == SIGSEGV ? displaced_segv : displaced_bus; }

enum class Code : std::uint8_t { kernel, driver, c_library, other };

Code code_at(std::uintptr_t instruction) {
    void* const address = reinterpret_cast<void*>(instruction);
    Dl_info info{};
    // The emulator's kernels are in no file.
    if (dladdr(address, &info) == 0) return is_readable(instruction) ? Code::kernel : Code::other;
    if (info.dli_sname != nullptr && std::string_view(info.dli_sname).starts_with("_pocl_kernel_")) return Code::kernel;
    const std::string_view path = info.dli_fname;
    const std::string_view file = path.substr(path.rfind('/') + 1);
    if (file.starts_with("libpocl") || file.starts_with("libOclCpuBackEnd") || file.starts_with("libintelocl")) {
        return Code::driver;
    }
    if (file.starts_with("libc.so")) return Code::c_library;
    // Host code has unwind tables, and a kernel's helper functions have none.
    return _Unwind_FindEnclosingFunction(static_cast<char*>(address) + 1) == nullptr ? Code::kernel : Code::other;
}

/// Changes `context` to the driver's, as it would be after the kernel. False if the fault is not in a kernel.
bool leave_kernel(ucontext_t& context) {
    constexpr int deepest_calls = 64;
    std::optional<Frame> frame = interrupted_frame(context);
    if (!frame) return false;
    Code code = code_at(frame->instruction);
    // Kernels call memcpy and memset.
    if (code == Code::c_library) {
        frame = caller_of_leaf(*frame);
        code = frame ? code_at(frame->instruction) : Code::other;
    }
    if (code != Code::kernel) return false;
    for (int depth = 0; depth < deepest_calls && code == Code::kernel; ++depth) {
        frame = caller_of(*frame);
        if (!frame) {
            // Code that never returns keeps none of the driver's registers.
            print_message("error: a kernel has used an invalid address in a loop that has no exit");
            return false;
        }
        code = code_at(frame->instruction);
    }
    if (code == Code::driver) resume_in(*frame, context);
    return code == Code::driver;
}

void on_fault(int signal, siginfo_t* info, void* context);

bool is_ours(int signal) {
    struct sigaction current{};
    sigaction(signal, nullptr, &current);
    return current.sa_sigaction == on_fault;
}

void on_fault(int signal, siginfo_t* info, void* context) {
    const bool was_sent = info->si_code <= 0;
    if (!was_sent && leave_kernel(*static_cast<ucontext_t*>(context))) {
        faulted = true;
        return;
    }
    // The instruction faults again, and meets what it would have met without us.
    sigaction(signal, is_ours(signal) ? &displaced(signal).latest : &displaced(signal).first, nullptr);
    if (was_sent) raise(signal);
}

void install(int signal) {
    struct sigaction action{};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    Displaced& before = displaced(signal);
    sigaction(signal, nullptr, &before.latest);
    if (!std::exchange(before.known, true)) before.first = before.latest;
    sigaction(signal, &action, nullptr);
}

}  // namespace

bool has_fault_handlers() { return displaced_segv.known; }

void install_fault_handlers() {
    if (!can_leave_frames()) return;
    for (const int signal : {SIGSEGV, SIGBUS}) {
        if (!is_ours(signal)) install(signal);
    }
}

bool take_kernel_fault() { return faulted.exchange(false); }

}  // namespace cu2cl::runtime
