// The devices that the program has opened. Guarded by runtime_mutex(), but for the sticky error.
#pragma once

#include <atomic>
#include <memory>
#include <string_view>
#include <vector>

#include "core/device/device.hpp"

namespace cu2cl::runtime {

class Devices {
public:
    /// `close_at_exit` is registered after each driver is loaded, so it runs before that driver's static destructors.
    explicit Devices(void (*close_at_exit)()) : close_at_exit_(close_at_exit) {}

    /// See open_device().
    Device& open(std::string_view selector);
    /// The program's own device, opened on first use.
    Device& own();
    const std::vector<std::unique_ptr<Device>>& all() const { return open_; }

    void require_open() const;
    /// Also throws after a kernel has failed.
    void require_usable() const;
    /// Makes an invalid access by a kernel in this process, if there was one, the sticky error.
    void collect_kernel_fault();
    /// Forgets that kernels have failed.
    void reset();

    /// The failure of a kernel, which every call returns until the device is reset.
    std::atomic<cu2clError_t> sticky_error{cu2clSuccess};
    /// The program is ending, and the devices are closed.
    bool closed = false;

private:
    void (*close_at_exit_)();
    std::vector<std::unique_ptr<Device>> open_;
    Device* own_ = nullptr;
};

}  // namespace cu2cl::runtime
