// One line on standard error that follows a long run. It appears only on a terminal, and only after a moment.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>
#include <utility>

#include "base/system/descriptor.hpp"

namespace cu2cl::verify {

class Progress {
public:
    /// The run has `steps` steps, such as frames or launches.
    Progress(std::string activity, std::uint64_t steps) : activity_(std::move(activity)), steps_(steps) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() {
        if (shown_) std::fputs("\r\x1b[K", stderr);
    }

    void finish_step() {
        ++finished_;
        show(0, 1);
    }

    /// The current step has come to `part` of `whole`.
    void show(std::uint64_t part, std::uint64_t whole) {
        if (!on_terminal_ || Clock::now() < next_) return;
        next_ = Clock::now() + std::chrono::milliseconds(100);
        shown_ = true;
        const double fraction = static_cast<double>(part) / static_cast<double>(whole);
        const double done = (static_cast<double>(finished_) + fraction) / static_cast<double>(steps_);
        std::fprintf(stderr, "\r%s %3d%%\x1b[K", activity_.c_str(), static_cast<int>(100 * done));
    }

private:
    using Clock = std::chrono::steady_clock;

    std::string activity_;
    std::uint64_t steps_;
    std::uint64_t finished_ = 0;
    bool on_terminal_ = system::is_terminal(system::standard_error);
    bool shown_ = false;
    Clock::time_point next_ = Clock::now() + std::chrono::milliseconds(100);
};

}  // namespace cu2cl::verify
